import { z } from "zod";
import type { CheckResult, Pull, ReviewsAndChecks } from "../../../core/ports/forge.ts";
import { parseCheckState } from "../../forges/checks.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";
import { listRequiredChecks } from "./rules.ts";

const CheckRuns = z
  .object({
    check_runs: z.array(
      z.object({
        id: z.number(),
        name: z.string(),
        conclusion: z.string().nullable(),
        app: z.object({ id: z.number() }).nullish(),
      }),
    ),
  })
  .transform(({ check_runs }) => check_runs);
const Statuses = z
  .object({ statuses: z.array(z.object({ context: z.string(), state: z.string() })) })
  .transform(({ statuses }) =>
    statuses.map(({ context, state }) => ({ name: context, state: parseCheckState(state) })),
  );
const Mergeability = z.object({ mergeable_state: z.string().optional() });

/** Asks for a head's checks only when one is required, since many tokens may not list them. */
export async function readChecks(
  api: RepositoryApi,
  { number, head }: Pull,
  target: string,
  alsoRequired: readonly string[],
): Promise<Omit<ReviewsAndChecks, "changesRequestedBy">> {
  const required = await listRequiredChecks(api, target);
  if (required.length === 0 && alsoRequired.length === 0) return { required, checks: [] };
  const { checks, forbidden } = await listChecks(api, head);
  if (forbidden.length === 0) return { required, checks };
  // Trying the merge is no test, because classic protection lets an administrator's token past a failed check.
  const { mergeable_state } = await api.call(Mergeability, `/pulls/${number}`);
  return { required, checks, hidden: { isBlocking: mergeable_state === "blocked" || mergeable_state === "unknown" } };
}

/** `forbidden` names the lists that the token may not read. */
export async function listChecks(
  api: RepositoryApi,
  commit: string,
): Promise<{ checks: CheckResult[]; forbidden: string[] }> {
  const runs = await api.allUnlessForbidden(CheckRuns, `/commits/${commit}/check-runs`);
  const statuses = await api.allUnlessForbidden(Statuses, `/commits/${commit}/status`);
  // GitHub drops an earlier run only within one suite, so a cancelled workflow's stays listed beside its successor's.
  const newest = new Map<string, CheckResult>();
  for (const { name, conclusion, app } of runs?.toSorted((a, b) => a.id - b.id) ?? [])
    newest.set(`${app?.id} ${name}`, { name, state: parseCheckState(conclusion) });
  return {
    checks: [...newest.values(), ...(statuses ?? [])],
    forbidden: [...(runs ? [] : ["check runs"]), ...(statuses ? [] : ["commit statuses"])],
  };
}
