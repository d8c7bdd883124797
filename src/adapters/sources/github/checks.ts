import { z } from "zod";
import type { CheckOptions, CheckResult, Pull, ReviewsAndChecks } from "../../../core/ports/forge.ts";
import { parseCheckState } from "../../forges/checks.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";
import { RunDetails, readRunFault, readStatusFault, Status } from "./check-faults.ts";
import { listRequiredChecks } from "./rules.ts";

/** Any other state, such as `behind` or `draft`, is shown in place of `blocked` and says nothing of the checks. */
const MERGEABLE_STATES = ["clean", "unstable", "has_hooks"];

const CheckRun = RunDetails.extend({
  name: z.string(),
  conclusion: z.string().nullable(),
  started_at: z.string().nullish(),
  completed_at: z.string().nullish(),
});
type CheckRun = z.infer<typeof CheckRun>;
const CheckRuns = z.object({ check_runs: z.array(CheckRun) }).transform(({ check_runs }) => check_runs);
const Statuses = z.object({ statuses: z.array(Status) }).transform(({ statuses }) => statuses);
const Mergeability = z.object({ mergeable_state: z.string().optional() });

/** Unless told otherwise, it asks for a head's checks only when one is required, since many tokens may not list them. */
export async function readChecks(
  api: RepositoryApi,
  { number, head }: Pull,
  target: string,
  alsoRequired: readonly string[],
  { everyCheck, skipRules }: CheckOptions,
): Promise<Omit<ReviewsAndChecks, "reviews">> {
  const required = skipRules ? [] : await listRequiredChecks(api, target);
  const isAnyRequired = required.length > 0 || alsoRequired.length > 0;
  if (!isAnyRequired && !everyCheck) return { required, checks: [] };
  const { checks, forbidden } = await listChecks(api, head);
  if (forbidden.length === 0 || !isAnyRequired) return { required, checks };
  // Trying the merge is no test, because classic protection lets an administrator's token past a failed check.
  const { mergeable_state = "unknown" } = await api.call(Mergeability, `/pulls/${number}`);
  return {
    required,
    checks,
    hidden: { heldAs: MERGEABLE_STATES.includes(mergeable_state) ? undefined : mergeable_state },
  };
}

/** `forbidden` names the lists that the token may not read. */
export async function listChecks(
  api: RepositoryApi,
  commit: string,
): Promise<{ checks: CheckResult[]; forbidden: string[] }> {
  const runs = await api.allUnlessForbidden(CheckRuns, `/commits/${commit}/check-runs`);
  const statuses = await api.allUnlessForbidden(Statuses, `/commits/${commit}/status`);
  const current = (runs ?? []).filter((run, _, all) => !all.some((other) => replaces(other, run)));
  return {
    checks: [
      ...current.map((run) =>
        toResult(run.name, run.conclusion, { id: `run-${run.id}`, read: () => readRunFault(api, run) }),
      ),
      ...(statuses ?? []).map((status) =>
        toResult(status.context, status.state, {
          id: `${commit}-${status.id}`,
          read: () => readStatusFault(api, commit, status),
        }),
      ),
    ],
    forbidden: [...(runs ? [] : ["check runs"]), ...(statuses ? [] : ["commit statuses"])],
  };
}

function toResult(name: string, word: string | null, fault: CheckResult["fault"]): CheckResult {
  return {
    name,
    state: parseCheckState(word),
    ...(["failure", "error", "timed_out"].includes(word ?? "") && { fault }),
  };
}

/**
 * GitHub drops an earlier run only within one suite, so a cancelled or repeated workflow's stays listed beside its
 * successor's. Runs that overlap in time are not repeats: two workflows may each have a job of one name.
 */
function replaces(later: CheckRun, run: CheckRun): boolean {
  if (later.id <= run.id || later.name !== run.name || later.app?.id !== run.app?.id) return false;
  const end = run.conclusion ? Date.parse(run.completed_at ?? "") : Number.POSITIVE_INFINITY;
  const overlaps = Date.parse(later.started_at ?? "") < end;
  return !overlaps || run.conclusion === "cancelled" || run.conclusion === "stale";
}
