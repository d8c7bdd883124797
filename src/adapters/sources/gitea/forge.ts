import type { GiteaForge } from "../../../core/config/sources/gitea.ts";
import type { DetectedSource, Forge, RemoteAddress } from "../../../core/ports/forge.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { contributionsApi } from "../../forges/contributions.ts";
import { sharedMethods } from "../../forges/pulls.ts";
import { RepositoryApi, readMergeRefusal } from "../../forges/repository-api.ts";
import { listReviews } from "../../forges/reviews.ts";
import { Repository } from "./api.ts";
import { listChecks, listRequiredChecks } from "./checks.ts";
import { listLineComments } from "./line-comments.ts";
import { listGiteaPushes } from "./pushes.ts";
import { findVisibility } from "./read.ts";
import { giteaService, siteUrl } from "./service.ts";

const MOST_MERGE_TRIES = 10;
const UNSIGNED_CURE =
  "The branch requires signed commits, and Hearsay's are unsigned: have the site sign merges, under [repository.signing] in its app.ini.";

/** Gitea is the guess for any host whose name does not point to other software. */
export function detectGitea({ hostname, origin, prefix, repo }: RemoteAddress): DetectedSource | undefined {
  if (/gitlab|bitbucket/.test(hostname)) return undefined;
  return { entry: { kind: "gitea", url: origin + prefix, repo }, isCertain: /gitea|forgejo|codeberg/.test(hostname) };
}

export function giteaForge(config: GiteaForge, target: string, surroundings: Surroundings): Forge {
  const { repo, merge_method } = config;
  const api = new RepositoryApi(giteaService(config, surroundings), repo, { limit: 50 });
  const latestUpdatedFirst = { sort: "recentupdate" };
  return {
    kind: "gitea",
    contributions: contributionsApi(api, {
      latestUpdatedFirst,
      listPushes: (pull) => listGiteaPushes(api, pull),
      sleep: surroundings.sleep,
    }),
    ...sharedMethods(api, target, {
      siteUrl: siteUrl(config),
      latestUpdatedFirst,
      fromBranch: () => ({}),
      commitPath: (commit) => `/git/commits/${commit}`,
    }),
    visibility: async () => findVisibility({ service: api.service, scope: repo }, await api.call(Repository, "")),
    reviewsAndChecks: async (pull, { skipRules } = {}) => ({
      required: skipRules ? [] : await listRequiredChecks(api, target),
      checks: await listChecks(api, pull.head),
      reviews: await listReviews(api, pull),
    }),
    lineComments: (pull, reviews) => listLineComments(api, pull, reviews),
    checksOf: (commit) => listChecks(api, commit),
    async mergePull({ number, head }, { title, body }) {
      const json = { Do: merge_method, head_commit_id: head, MergeTitleField: title, MergeMessageField: body };
      for (let tries = 1; ; tries++) {
        const answer = await api.try(`/pulls/${number}/merge`, { method: "POST", json });
        const reason = readMergeRefusal(answer);
        if (reason === undefined) return { accepted: true };
        if (/wont sign/i.test(reason)) return { accepted: false, reason: `${reason}. ${UNSIGNED_CURE}` };
        // After each push, Gitea takes a moment to look for conflicts.
        if (!/try again later/i.test(reason) || tries === MOST_MERGE_TRIES) return { accepted: false, reason };
        await surroundings.sleep(1000);
      }
    },
  };
}
