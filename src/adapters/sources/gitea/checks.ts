import { z } from "zod";
import type { CheckFault, CheckResult } from "../../../core/ports/forge.ts";
import { parseCheckState } from "../../forges/checks.ts";
import { readJobLog } from "../../forges/job-log.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

/** Actions reports a cancelled job as a failure, with these words. */
const CANCELLED = "Has been cancelled";
const JOB_PAGE = /\/actions\/runs\/\d+\/jobs\/\d+$/;

const Branch = z.object({ enable_status_check: z.boolean(), status_check_contexts: z.array(z.string()).nullish() });
const Status = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
  creator: z.object({ id: z.number(), login: z.string() }).nullish(),
});
type Status = z.infer<typeof Status>;
const Runs = z.object({ workflow_runs: z.array(z.object({ id: z.number(), html_url: z.string() })).nullish() });
const Jobs = z.object({ jobs: z.array(z.object({ id: z.number(), html_url: z.string() })).nullish() });

export async function listRequiredChecks(api: RepositoryApi, target: string): Promise<string[]> {
  const branch = await api.call(Branch, `/branches/${encodeURIComponent(target)}`);
  if (!branch.enable_status_check) return [];
  // With checks switched on and none named, Gitea requires them all.
  return branch.status_check_contexts?.length ? branch.status_check_contexts : ["*"];
}

export async function listChecks(api: RepositoryApi, commit: string): Promise<CheckResult[]> {
  const history = (await api.all(z.array(Status), `/commits/${commit}/statuses`)).sort((a, b) => a.id - b.id);
  return [...new Map(history.map((status) => [status.context, status])).values()].map((status) => {
    const isFault = ["failure", "error"].includes(status.status) && status.description !== CANCELLED;
    const fault = { id: `${commit}-${status.id}`, read: () => readFault(api, commit, status) };
    return { name: status.context, state: parseCheckState(status.status), ...(isFault && { fault }) };
  });
}

async function readFault(api: RepositoryApi, commit: string, status: Status): Promise<CheckFault> {
  const { description, target_url, creator } = status;
  const page = target_url?.match(JOB_PAGE)?.[0];
  const job = page && (await findJob(api, commit, page));
  return {
    // The account that Actions posts under has a negative id.
    postedBy: creator && creator.id > 0 ? creator.login : undefined,
    findings: [...(description ? [{ message: description }] : []), ...(job ? await readJobLog(api, job) : [])],
  };
}

/**
 * A status links to the job's page, whose numbers need not be the API's, and only a repository's owner may list its
 * runs. Failing that, the log is asked for as a visitor would, which works in a public repository.
 */
async function findJob(api: RepositoryApi, commit: string, page: string): Promise<number | URL> {
  const runPage = page.replace(/\/jobs\/\d+$/, "");
  const runs = await api.callIfThere(Runs, `/actions/runs?head_sha=${commit}&limit=50`);
  const run = runs?.workflow_runs?.find(({ html_url }) => html_url.endsWith(runPage));
  const jobs = await api.callIfThere(Jobs, `${run ? `/actions/runs/${run.id}` : runPage}/jobs?status=failure&limit=50`);
  const job = jobs?.jobs?.find(({ html_url }) => html_url.toLowerCase().endsWith(`/${api.repo.toLowerCase()}${page}`));
  return job?.id ?? new URL(`../../${api.repo}${page}/logs`, `${api.service.base}/`);
}
