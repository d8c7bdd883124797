import { z } from "zod";
import type { Forge, MergedPull, Pull } from "../../core/ports/forge.ts";
import { parseClosedIssueNumbers } from "./closing-words.ts";
import type { RepositoryApi } from "./repository-api.ts";

/** Only hex is accepted, because the value goes on git's command line. */
const CommitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const User = z.object({ login: z.string() }).nullish();

const RemotePull = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  title: z.string().nullish(),
  body: z.string().nullish(),
  user: User,
  updated_at: z.string(),
  merged_at: z.string().nullish(),
  merge_commit_sha: CommitId.or(z.literal("")).nullish(),
  head: z.object({
    sha: z.string(),
    ref: z.string(),
    label: z.string().nullish(),
    repo: z.object({ id: z.number() }).nullish(),
  }),
  base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }) }),
});
type RemotePull = z.infer<typeof RemotePull>;
const RemotePulls = z.array(RemotePull);

const Repository = z.object({ permissions: z.object({ push: z.boolean() }).nullish() });
const Commit = z.object({ commit: z.object({ message: z.string() }), parents: z.array(z.object({ sha: CommitId })) });
const Authored = z.object({ author: z.object({ login: z.string().optional() }).nullish() });

/** Where GitHub's and Gitea's APIs for pull requests differ. */
export interface ApiDifferences {
  /** The address under which git finds `owner/name.git`. */
  siteUrl: string;
  latestUpdatedFirst: Record<string, string>;
  /** Narrows the list of pull requests to a branch's, where the API can. */
  fromBranch(branch: string): Record<string, string>;
  commitPath(commit: string): string;
}

type SharedMethods = Omit<
  Forge,
  "kind" | "contributions" | "visibility" | "reviewsAndChecks" | "lineComments" | "checksOf" | "mergePull"
>;

export function sharedMethods(api: RepositoryApi, target: string, differences: ApiDifferences): SharedMethods {
  return {
    repo: api.repo,
    gitAccess: async () => ({
      url: `${differences.siteUrl}/${api.repo}.git`,
      authorization: await api.gitAuthorization(),
    }),
    mayPush: async () => (await api.call(Repository, "")).permissions?.push !== false,
    async findPull(branch, since) {
      const query = { state: "all", ...differences.latestUpdatedFirst, ...differences.fromBranch(branch) };
      for await (const pull of api.list(RemotePulls, "/pulls", query)) {
        const { head, base } = pull;
        // Anyone can give a fork's branch the same name. Once a branch is deleted, Gitea keeps its name in `label`.
        if ([head.ref, head.label].includes(branch) && head.repo?.id === base.repo.id) return toPull(pull);
        if (Date.parse(pull.updated_at) < Date.parse(since)) break;
      }
      return undefined;
    },
    readPull: async (number) => toPull(await api.call(RemotePull, `/pulls/${number}`)),
    openPull: async (head, text) =>
      toPull(await api.call(RemotePull, "/pulls", { method: "POST", json: { ...text, head, base: target } })),
    async editPull(number, json) {
      await api.call(z.unknown(), `/pulls/${number}`, { method: "PATCH", json });
    },
    authorOf: async (commit) => (await api.callIfThere(Authored, differences.commitPath(commit)))?.author?.login,
    async mergedPulls(since) {
      const merged = new Map<number, MergedPull>();
      for await (const pull of api.list(RemotePulls, "/pulls", {
        state: "closed",
        ...differences.latestUpdatedFirst,
      })) {
        if (Date.parse(pull.updated_at) < Date.parse(since)) break;
        const { landed, base } = toPull(pull);
        const at = Date.parse(pull.merged_at ?? "");
        if (!landed || base !== target || at < Date.parse(since)) continue;
        const { before, messages } = await traceMerge(api, differences, pull.number, landed);
        const closes = [pull.title ?? "", pull.body ?? "", ...messages].flatMap((text) =>
          parseClosedIssueNumbers(text, api.repo),
        );
        merged.set(pull.number, {
          number: pull.number,
          url: pull.html_url,
          author: pull.user?.login ?? "ghost",
          merged_at: new Date(at).toISOString(),
          before,
          landed,
          closes: [...new Set(closes)],
        });
      }
      return [...merged.values()].sort((a, b) => a.merged_at.localeCompare(b.merged_at) || a.number - b.number);
    },
  };
}

function toPull(pull: RemotePull): Pull {
  const { number, html_url, state, title, body, user, merged_at, merge_commit_sha, head, base } = pull;
  // Before the merge, GitHub's `merge_commit_sha` is a test commit.
  const landed = (merged_at && merge_commit_sha) || undefined;
  return {
    number,
    title: title ?? "",
    body: body ?? "",
    author: user?.login ?? "ghost",
    url: html_url,
    state: merged_at ? "merged" : state,
    head: head.sha,
    base: base.ref,
    landed,
  };
}

/** A merge or a squash adds one commit to the target. A rebase adds a copy of each, known only by its message. */
async function traceMerge(
  api: RepositoryApi,
  { commitPath }: ApiDifferences,
  number: number,
  landed: string,
): Promise<{ before: string; messages: string[] }> {
  const own = (await api.all(z.array(Commit), `/pulls/${number}/commits`)).map(({ commit }) => commit.message);
  const subjectOf = (message: string): string => message.split("\n", 1)[0] ?? "";
  const unmatched = own.map(subjectOf);
  const isCopy = ({ commit, parents }: z.infer<typeof Commit>): boolean => {
    const index = parents.length === 1 ? unmatched.indexOf(subjectOf(commit.message)) : -1;
    return index >= 0 && unmatched.splice(index, 1).length > 0;
  };
  const last = await api.call(Commit, commitPath(landed));
  let before = last.parents[0]?.sha ?? landed;
  for (let isRebase = isCopy(last); isRebase && unmatched.length > 0; ) {
    const earlier = await api.call(Commit, commitPath(before));
    isRebase = isCopy(earlier);
    if (isRebase) before = earlier.parents[0]?.sha ?? before;
  }
  return { before, messages: [last.commit.message, ...own] };
}
