import { z } from "zod";
import type { GithubForge } from "../../../core/config/sources/github.ts";
import { codeOf } from "../../../core/errors.ts";
import type { CheckResult, DetectedSource, Forge, MergeAnswer, RemoteAddress } from "../../../core/ports/forge.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { oneLine } from "../../../core/text.ts";
import { parseAnswer } from "../../../system/http.ts";
import { parseCheckState } from "../../forges/checks.ts";
import { listChangeRequesters, sharedMethods } from "../../forges/pulls.ts";
import { RepositoryApi, readErrorMessage, readMergeRefusal, requireSuccess } from "../../forges/repository-api.ts";
import { githubService } from "./service.ts";

const MOST_MERGE_POLLS = 20;

const Branch = z.object({
  protection: z.object({ required_status_checks: z.object({ contexts: z.array(z.string()) }).nullish() }).nullish(),
});
const Rules = z.array(
  z.object({
    parameters: z.object({ required_status_checks: z.array(z.object({ context: z.string() })).optional() }).nullish(),
  }),
);
const CheckRuns = z
  .object({ check_runs: z.array(z.object({ name: z.string(), conclusion: z.string().nullable() })) })
  .transform(({ check_runs }) =>
    check_runs.map(({ name, conclusion }) => ({ name, state: parseCheckState(conclusion) })),
  );
const Statuses = z
  .object({ statuses: z.array(z.object({ context: z.string(), state: z.string() })) })
  .transform(({ statuses }) =>
    statuses.map(({ context, state }) => ({ name: context, state: parseCheckState(state) })),
  );
const MergeJob = z.object({
  status: z.enum(["pending", "merged", "enqueued", "failed"]),
  details: z.object({ uuid: z.string().optional(), message: z.string().optional() }),
});

export function detectGithub({ hostname, origin, repo }: RemoteAddress): DetectedSource | undefined {
  if (/(^|\.)github\.com$/.test(hostname)) return { entry: { kind: "github", repo }, isCertain: true };
  if (!/github/.test(hostname)) return undefined;
  return { entry: { kind: "github", repo, api_url: `${origin}/api/v3` }, isCertain: false };
}

export function githubForge(config: GithubForge, target: string, surroundings: Surroundings): Forge {
  const { repo, merge_method } = config;
  const api = new RepositoryApi(githubService(config, surroundings), repo);
  return {
    kind: "github",
    ...sharedMethods(api, target, {
      siteUrl: siteUrl(api.service.base),
      latestUpdatedFirst: { sort: "updated", direction: "desc" },
      fromBranch: (branch) => ({ head: `${repo.split("/")[0]}:${branch}` }),
      commitPath: (commit) => `/commits/${commit}`,
    }),
    reviewsAndChecks: async (pull) => ({
      changesRequestedBy: await listChangeRequesters(api, pull),
      required: await requiredChecks(api, encodeURIComponent(target)),
      checks: [
        ...(await api.all<CheckResult>(CheckRuns, `/commits/${pull.head}/check-runs`)),
        ...(await api.all<CheckResult>(Statuses, `/commits/${pull.head}/status`)),
      ],
    }),
    mergePull: ({ number, head }, { title, body }) =>
      merge(api, number, { sha: head, merge_method, commit_title: title, commit_message: body }),
  };
}

/** GitHub's own clouds serve the API from a host of its own. Enterprise Server has one host for both. */
function siteUrl(apiUrl: string): string {
  return new URL(apiUrl).origin.replace(/^https:\/\/api\.(github\.com|[\w-]+\.ghe\.com)$/, "https://$1");
}

async function requiredChecks(api: RepositoryApi, branch: string): Promise<string[]> {
  const { protection } = await api.call(Branch, `/branches/${branch}`);
  const rules = await api.all(Rules, `/rules/branches/${branch}`).catch((error: unknown) => {
    // Older servers and private repositories on the free plan have no rulesets.
    if (codeOf(error) === "forge_refused") return [];
    throw error;
  });
  const ofRules = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  return [...(protection?.required_status_checks?.contexts ?? []), ...ofRules.map(({ context }) => context)];
}

/** Only `merge-async` works with a merge queue. Older servers answer it with 404, and get the plain call. */
async function merge(api: RepositoryApi, number: number, json: object): Promise<MergeAnswer> {
  const path = `/pulls/${number}/merge`;
  const started = await api.try(`${path}-async`, { method: "PUT", json });
  if (started.status === 404) {
    const reason = readMergeRefusal(await api.try(path, { method: "PUT", json }));
    return reason === undefined ? { accepted: true } : { accepted: false, reason };
  }
  if (started.status === 422) return { accepted: false, reason: readErrorMessage(started) };
  // 400 holds a job that failed at once, and 409 the one that is already running.
  let job = parseAnswer(MergeJob, [400, 409].includes(started.status) ? started : requireSuccess(started));
  for (let polls = 0; job.status === "pending" && job.details.uuid && polls < MOST_MERGE_POLLS; polls++) {
    await api.service.sleep(1000);
    job = await api.call(MergeJob, `${path}-async/${encodeURIComponent(job.details.uuid)}`);
  }
  if (job.status !== "failed") return { accepted: true };
  return { accepted: false, reason: oneLine(job.details.message ?? "no reason given", 300) };
}
