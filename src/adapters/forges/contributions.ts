import { z } from "zod";
import type { Contributions, ForgePull } from "../../core/ports/contributions.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { pullState } from "../../core/records/source-pull.ts";
import { parseAnswer } from "../../system/http.ts";
import { parseNamedByPull } from "./closing-words.ts";
import { type RepositoryApi, requireSuccess } from "./repository-api.ts";
import { listReviews } from "./reviews.ts";
import { Account, ForgeTime } from "./schemas.ts";

/** Fewer than a page holds. Gitea shows a new head some seconds before it changes the time. */
const ALWAYS_LISTED = 30;

const RemotePull = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  draft: z.boolean().nullish(),
  title: z.string().nullish(),
  body: z.string().nullish(),
  user: Account.nullish(),
  updated_at: ForgeTime,
  merged_at: z.string().nullish(),
  merged_by: Account.nullish(),
  head: z.object({
    // Only hex is accepted, because it goes on git's command line. Gitea has none for a broken pull request.
    sha: z.string().regex(/^([0-9a-f]{40,64})?$/),
    ref: z.string(),
    repo: z.object({ id: z.number(), full_name: z.string().optional() }).nullish(),
  }),
  base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }) }),
});

/** The latest of each context. Gitea calls the state `status`, and gives null for none. */
const Statuses = z
  .object({
    statuses: z
      .array(
        z.object({
          context: z.string(),
          description: z.string().nullish(),
          state: z.string().optional(),
          status: z.string().optional(),
        }),
      )
      .nullish(),
  })
  .transform(({ statuses }) => statuses ?? []);

interface Differences extends Pick<Contributions, "listPushes">, Pick<Surroundings, "sleep"> {
  latestUpdatedFirst: Record<string, string>;
}

export function contributionsApi(api: RepositoryApi, differences: Differences): Contributions {
  const { latestUpdatedFirst, listPushes, sleep } = differences;
  const scope = api.repo.toLowerCase();
  return {
    listPushes,
    async list(since) {
      const pulls: ForgePull[] = [];
      for await (const pull of api.list(z.array(RemotePull), "/pulls", { state: "all", ...latestUpdatedFirst })) {
        if (pulls.length >= ALWAYS_LISTED && pull.updated_at <= since) break;
        pulls.push(toForgePull(pull, scope));
      }
      return pulls;
    },
    async read(number) {
      const answer = await api.try(`/pulls/${number}`);
      if (answer.status === 404) return undefined;
      const pull = toForgePull(parseAnswer(RemotePull, requireSuccess(answer)), scope);
      return { ...pull, isFresh: Date.parse(answer.headers.get("date") ?? "") === Date.parse(pull.updated_at) };
    },
    async listApprovers(pull) {
      // A forge's times are whole seconds, so a review within this one would leave `updated_at` as it is.
      if (pull.isFresh) await sleep(1000);
      const current = (await listReviews(api, pull)).filter(({ isCurrent }) => isCurrent);
      return current.filter(({ verdict, head }) => verdict === "approve" && head === pull.head).map(({ by }) => by);
    },
    async setStatus(commit, status) {
      const all = await api.all(Statuses, `/commits/${commit}/status`);
      const latest = all.find(({ context }) => context === status.context);
      if ((latest?.state ?? latest?.status) === status.state && latest?.description === status.description) return;
      await api.call(z.unknown(), `/statuses/${commit}`, { method: "POST", json: status });
    },
  };
}

function toForgePull(pull: z.output<typeof RemotePull>, scope: string): ForgePull {
  const { number, head, base, updated_at } = pull;
  return {
    number,
    updated_at,
    url: pull.html_url,
    author: pull.user?.login ?? UNKNOWN,
    state: pullState({ open: pull.state === "open", merged: Boolean(pull.merged_at), draft: Boolean(pull.draft) }),
    ...parseNamedByPull(pull.title ?? "", pull.body ?? "", scope),
    head: head.sha,
    branch: base.ref,
    ...(head.repo?.id !== base.repo.id && { fork: { repo: head.repo?.full_name ?? "", branch: head.ref } }),
    merged_by: pull.merged_by?.login,
  };
}
