import type { GithubForge } from "../../../core/config/sources/github.ts";
import type { DetectedSource, Forge, RemoteAddress } from "../../../core/ports/forge.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { contributionsApi } from "../../forges/contributions.ts";
import { sharedMethods } from "../../forges/pulls.ts";
import { RepositoryApi } from "../../forges/repository-api.ts";
import { listReviews } from "../../forges/reviews.ts";
import { fetchSettings, repositoryVisibility } from "./api.ts";
import { listChecks, readChecks } from "./checks.ts";
import { examineForge } from "./examine-forge.ts";
import { listLineComments } from "./line-comments.ts";
import { mergeOrEnqueue } from "./merge.ts";
import { listGithubPushes } from "./pushes.ts";
import { githubService, siteUrl } from "./service.ts";

export function detectGithub({ hostname, origin, repo }: RemoteAddress): DetectedSource | undefined {
  if (/(^|\.)github\.com$/.test(hostname)) return { entry: { kind: "github", repo }, isCertain: true };
  if (!/github/.test(hostname)) return undefined;
  return { entry: { kind: "github", repo, api_url: `${origin}/api/v3` }, isCertain: false };
}

export function githubForge(config: GithubForge, target: string, surroundings: Surroundings): Forge {
  const { repo, merge_method, required_checks, app } = config;
  const service = githubService(config, surroundings);
  const api = new RepositoryApi(service, repo, { per_page: 100 });
  const latestUpdatedFirst = { sort: "updated", direction: "desc" };
  return {
    kind: "github",
    contributions: contributionsApi(api, {
      latestUpdatedFirst,
      listPushes: (pull) => listGithubPushes(api, pull),
      sleep: surroundings.sleep,
    }),
    ...sharedMethods(api, target, {
      siteUrl: siteUrl(service),
      latestUpdatedFirst,
      fromBranch: (branch) => ({ head: `${repo.split("/")[0]}:${branch}` }),
      commitPath: (commit) => `/commits/${commit}`,
    }),
    // A repository lists no permissions for an App, so `examine` asks the installation.
    ...(app && { mayPush: async () => true }),
    visibility: async () => repositoryVisibility(await fetchSettings({ service, scope: repo })),
    examine: () => examineForge(api, service, config, target),
    reviewsAndChecks: async (pull, options = {}) => ({
      reviews: await listReviews(api, pull),
      ...(await readChecks(api, pull, target, required_checks, options)),
    }),
    lineComments: (pull, reviews) => listLineComments(api, pull, reviews),
    checksOf: async (commit) => (await listChecks(api, commit)).checks,
    mergePull: (pull, message) => mergeOrEnqueue(api, pull, message, merge_method),
  };
}
