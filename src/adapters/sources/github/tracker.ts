import { z } from "zod";
import type { Surroundings } from "../../../core/ports/source.ts";
import type { Access, NewLabel, Tracker } from "../../../core/ports/tracker.ts";
import { parseAnswer } from "../../../system/http.ts";
import {
  ignoreUnanswered,
  issueMethods,
  type OwnPosts,
  RemoteIssue,
  RemotePost,
  requireIssue,
  writeToIssue,
} from "../../forges/issues.ts";
import { RepositoryApi, requireSuccess, serverTime } from "../../forges/repository-api.ts";
import { ownLogin, type Repo } from "./api.ts";
import { readOriginalUrl, wasEdited } from "./issue-history.ts";
import { listChangedRows, type Row } from "./paging.ts";
import { type GithubAccess, githubService } from "./service.ts";
import { listWriters } from "./staff.ts";

const Labels = z.array(z.object({ name: z.string() }));
/** `role_name` may be a name that the organisation made up. `permission` is the built-in role that it rests on. */
const Permission = z.object({ permission: z.string() });
const ACCESS: Record<string, Access> = { admin: "admin", maintain: "write", write: "write" };

export function githubTracker(
  config: GithubAccess & { repo: string },
  surroundings: Surroundings,
  ownPosts?: OwnPosts,
): Tracker {
  return trackerOf({ scope: config.repo.toLowerCase(), service: githubService(config, surroundings) }, ownPosts);
}

export function trackerOf(repo: Repo, ownPosts?: OwnPosts): Tracker {
  const api = new RepositoryApi(repo.service, repo.scope, { per_page: 100 });
  async function* changed<Post extends Row>(path: string, row: z.ZodType<Post>, since: string): AsyncIterable<Post[]> {
    for await (const { rows } of listChangedRows(repo, `/repos/${repo.scope}${path}`, row, Date.parse(since)))
      yield rows;
  }
  return {
    source: "github",
    ...issueMethods(
      api,
      {
        ownLogin: () => ownLogin(repo),
        changedComments: (since) => changed("/issues/comments", RemotePost, since),
        changedIssues: (since) => changed("/issues?state=all", RemoteIssue, since),
        closer: async ({ closed_by }) => closed_by,
        closedAs: (state_reason) => ({ state_reason }),
      },
      ownPosts,
    ),
    async accessOf(login) {
      const answer = await api.try(`/collaborators/${encodeURIComponent(login)}/permission`);
      if (answer.status === 404) return "none";
      return ACCESS[parseAnswer(Permission, requireSuccess(answer)).permission] ?? "none";
    },
    listPossibleWriters: () => listWriters(repo),
    wasEdited: async (number, id) => (await wasEdited(repo, number, id).catch(ignoreUnanswered)) ?? false,
    readOriginalUrl: (number) => readOriginalUrl(repo, number).catch(ignoreUnanswered),
    async readPresent() {
      const query = { sort: "created", direction: "desc", per_page: 100 };
      const answer = requireSuccess(await api.try("/issues/comments", { query }));
      const ids = parseAnswer(z.array(RemotePost), answer).map(({ id }) => id);
      return { forge_time: serverTime(answer), last_comment_id: Math.max(0, ...ids) };
    },
    async addLabels(number, labels) {
      if (labels.length === 0) return;
      // GitHub would create a missing label by itself, but grey and with no description.
      const known = new Set((await api.all(Labels, "/labels")).map(({ name }) => name.toLowerCase()));
      for (const label of labels) if (!known.has(label.name.toLowerCase())) await createLabel(api, label);
      await writeToIssue(api, number, "/labels", { method: "POST", json: { labels: labels.map(({ name }) => name) } });
    },
    async removeLabel(number, unwanted) {
      const { labels } = await requireIssue(api, number);
      const name = labels?.find((label) => label.name.toLowerCase() === unwanted.toLowerCase())?.name;
      if (name) await writeToIssue(api, number, `/labels/${encodeURIComponent(name)}`, { method: "DELETE" });
    },
  };
}

async function createLabel(api: RepositoryApi, label: NewLabel): Promise<void> {
  const answer = await api.try("/labels", { method: "POST", json: label });
  // 422 says that it exists by now. After a 403, adding it to the issue gives the clearer error.
  if (answer.status !== 422 && answer.status !== 403) requireSuccess(answer);
}
