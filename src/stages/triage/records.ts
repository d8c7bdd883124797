import type { Config } from "../../core/config/config.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import type { Assessment } from "../../core/records/decision.ts";
import type { Environment, Signal } from "../../core/records/signal.ts";
import type { Contract } from "../../core/records/task.ts";
import type { Limits } from "./limits.ts";
import type { Drafting, TriageRequest } from "./request.ts";

const DEFAULT_ROLLBACK = "Revert the commit that landed, and make a new release.";

export function writeAssessment(
  request: TriageRequest,
  kind: Contract["kind"],
  signals: readonly Signal[],
  drafting?: Drafting,
): Assessment {
  // A person's decision may rely on an imported `reproduced`. A model's needs a run that Hearsay recorded.
  const isOnRecord = !drafting && signals.some(({ reproduction }) => reproduction === "reproduced");
  const isReproduced = request.reproduced.length > 0 || isOnRecord;
  const bug: Assessment["bug"] = {
    environments: distinctEnvironments(signals),
    reproduction: isReproduced ? "reproduced" : "not_attempted",
    steps: request.steps ?? UNKNOWN,
  };
  const feature: Assessment["feature"] = {
    user_outcome: request.outcome ?? UNKNOWN,
    smallest_experiment: request.experiment ?? UNKNOWN,
    stop_when: request.stop_when ?? UNKNOWN,
  };
  return {
    statements: signals.map(({ signal_id, revision }) => ({ signal_id, revision })),
    reproduced_behaviour: request.reproduced,
    inferences: request.inference,
    product_fit: request.product_fit ?? UNKNOWN,
    impact: request.impact ?? UNKNOWN,
    alternatives: request.alternative,
    evidence_gaps: request.gap,
    risk: request.risk ?? UNKNOWN,
    cost: request.cost ?? UNKNOWN,
    source_links: [...new Set([...signals.flatMap(({ source_url }) => source_url ?? []), ...(drafting?.links ?? [])])],
    bug: kind === "bug" ? bug : null,
    feature: kind === "feature" ? feature : null,
    ...(request.tell_reporter && { tell_reporter: request.tell_reporter }),
    ...(drafting && { drafted: drafting.by }),
  };
}

function distinctEnvironments(signals: readonly Signal[]): Environment[] {
  return [...new Map(signals.map(({ environment }) => [JSON.stringify(environment), environment])).values()];
}

export function writeContract(
  request: TriageRequest,
  kind: Contract["kind"],
  base: string | null,
  { budget }: Config,
  limits: Limits,
  delegated: Contract["delegated"],
): Contract {
  const attempts = request.attempts ?? Math.min(budget.attempts, limits.attempts ?? budget.attempts);
  return {
    kind,
    goal: request.goal ?? request.acceptance[0] ?? request.reason,
    acceptance: request.acceptance,
    exclusions: request.exclude,
    environment: { platform: request.platform, notes: request.environment ?? "" },
    base_revision: base,
    budget: { attempts, deadline: request.deadline ?? budget.deadline },
    rollback: request.rollback ?? DEFAULT_ROLLBACK,
    ...(delegated && { delegated }),
  };
}
