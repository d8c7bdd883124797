import { z } from "zod";
import { GITEA_TOKEN_ENV, type GiteaForge, type GiteaSource } from "../../../core/config/sources/gitea.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import { parseAnswer } from "../../../system/http.ts";
import { ignoreUnanswered, issueMethods, type OwnPosts, RemoteIssue, RemotePost } from "../../forges/issues.ts";
import { RepositoryApi, serverTime } from "../../forges/repository-api.ts";
import { Account } from "../../forges/schemas.ts";
import { findAccess } from "./access.ts";
import { getInRepository, ownAccount, type Site } from "./api.ts";
import { wasEdited } from "./edits.ts";
import { addLabels, removeLabel } from "./labels.ts";
import { changedSince } from "./listing.ts";
import { giteaService } from "./service.ts";

const Timeline = z.array(z.object({ type: z.string(), user: Account.nullish() })).nullable();

export function giteaTracker(
  config: GiteaSource | GiteaForge,
  surroundings: Surroundings,
  ownPosts?: OwnPosts,
): Tracker {
  const { repo, token_env: tokenEnv = GITEA_TOKEN_ENV } = config;
  return trackerOf({ service: giteaService(config, surroundings), scope: repo.toLowerCase(), tokenEnv }, ownPosts);
}

export function trackerOf(site: Site, ownPosts?: OwnPosts): Tracker {
  const api = new RepositoryApi(site.service, site.scope, { limit: 50 });
  return {
    source: "gitea",
    ...issueMethods(
      api,
      {
        ownLogin: async () => (await ownAccount(site)).login,
        changedComments: (since) => changedSince(site, { path: "/issues/comments", row: RemotePost }, since),
        changedIssues: (since) =>
          changedSince(site, { path: "/issues", query: { state: "all", type: "issues" }, row: RemoteIssue }, since),
        async closer({ number, closed_at }) {
          // The event is written a moment apart from the issue's own time.
          const since = closed_at ? new Date(Date.parse(closed_at) - 5000).toISOString() : undefined;
          const events = await api.call(Timeline, `/issues/${number}/timeline`, { query: { since } });
          return events?.findLast(({ type }) => type === "close")?.user;
        },
        closedAs: () => ({}),
      },
      ownPosts,
    ),
    accessOf: (login) => findAccess(api, login),
    async listPossibleWriters() {
      const assignees = await api.call(z.array(Account), "/assignees");
      return [...site.scope.split("/", 1), ...assignees.map(({ login }) => login)];
    },
    wasEdited: async (number, id) => (await wasEdited(api, number, id).catch(ignoreUnanswered)) ?? false,
    readOriginalUrl: async () => undefined,
    async readPresent() {
      // Comments come oldest first, so with one to a page the total is the page of the latest.
      const first = await getInRepository(site, "/issues/comments", { limit: 1, page: 1 });
      const page = Number(first.headers.get("x-total-count"));
      const last = page > 1 ? await getInRepository(site, "/issues/comments", { limit: 1, page }) : first;
      return { forge_time: serverTime(first), last_comment_id: parseAnswer(z.array(RemotePost), last)[0]?.id ?? 0 };
    },
    addLabels: (number, labels) => addLabels(api, number, labels),
    removeLabel: (number, name) => removeLabel(api, number, name),
  };
}
