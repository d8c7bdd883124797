import { type Config, MODEL_TRIAGE_DEFAULTS } from "../../core/config/config.ts";
import { refused } from "../../core/errors.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import { Risk } from "../../core/records/proposal.ts";
import type { Contract } from "../../core/records/task.ts";
import { type Actor, permits } from "../../core/roles.ts";
import { count } from "../../core/text.ts";
import { startOfToday } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import type { Db } from "../../store/schema.ts";
import { matchesGlobs } from "../../system/path-scope.ts";

/** What a triager may decide, from the `triage` key. A limit that is left out does not apply. */
export interface Limits {
  kinds?: readonly Contract["kind"][];
  paths?: string[];
  risk?: Risk;
  attempts?: number;
  daily?: number;
}

/** A model or an agent is held to a default wherever the project has set no limit. */
export function limitsOfModel({ triage, budget }: Config): Limits & Required<Omit<Limits, "paths">> {
  const { kinds, paths, risk, attempts, daily } = triage;
  return {
    kinds: kinds ?? MODEL_TRIAGE_DEFAULTS.kinds,
    paths,
    risk: risk ?? MODEL_TRIAGE_DEFAULTS.risk,
    attempts: attempts ?? budget.attempts,
    daily: daily ?? MODEL_TRIAGE_DEFAULTS.daily,
  };
}

/** The limits that the project has set. They bind everyone but the owners and `triage.owner`, who gets the escalations. */
export function limitsOf(actor: Actor, { triage }: Config): Limits {
  return permits(actor, "exceed_limits") || triage.owner?.toLowerCase() === actor.id ? {} : triage;
}

/** Where the classifier could not tell the kind, the triager may, and that answer is held to `kinds`. */
export function isDelegated({ kind }: Pick<Cluster, "kind">, { kinds }: Limits): boolean {
  if (!kinds) return true;
  if (kind === "other") return kinds.length > 0;
  return kind !== "question" && kinds.includes(kind === "bug_candidate" ? "bug" : "feature");
}

/** What a decision asks for. Only an acceptance has more than a kind, and what is left out is not checked. */
export interface Asked {
  kind: Contract["kind"];
  /** What the fix changes. */
  paths?: readonly string[];
  risk?: Risk | "unknown";
  attempts?: number;
}

/** Says how a decision goes beyond the limits, if it does. */
export function listExcesses(limits: Limits, { kind, paths, risk, attempts }: Asked): string[] {
  const { kinds, paths: scope, risk: mostRisk, attempts: mostAttempts } = limits;
  const excesses = kinds && !kinds.includes(kind) ? [`triage.kinds does not delegate a ${kind}`] : [];
  if (scope && paths && (paths.length === 0 || paths.some((path) => !matchesGlobs(scope, path))))
    excesses.push("the fix is not within triage.paths");
  // A risk that nobody has estimated may be any.
  if (mostRisk && risk && Risk.options.indexOf(risk === "unknown" ? "high" : risk) > Risk.options.indexOf(mostRisk))
    excesses.push(`its risk is ${risk}, and triage.risk is ${mostRisk}`);
  if (mostAttempts && attempts && attempts > mostAttempts)
    excesses.push(`it needs more than the ${count(mostAttempts, "attempt")} delegated`);
  return excesses;
}

/** The level with which a triager's words on the risk begin, as in "low: one function". "Low to high" is none. */
export function riskLevelOf(words = ""): Risk | "unknown" {
  const level = /^\s*(\w+)(?: risk)?\s*(?:$|[:;,.(]|[-–—]\s)/i.exec(words)?.[1];
  return Risk.safeParse(level?.toLowerCase()).data ?? "unknown";
}

/** Refuses a decision that goes beyond the limits. With no `asked`, it only looks at the problem's kind. */
export function requireWithinLimits(limits: Limits, cluster: Cluster, asked?: Asked): void {
  const excesses = isDelegated(cluster, limits) ? [] : [`triage.kinds does not delegate a ${cluster.kind}`];
  if (asked && excesses.length === 0) excesses.push(...listExcesses(limits, asked));
  if (excesses.length === 0) return;
  const message = `Only an owner may decide this on ${cluster.cluster_id}: ${excesses.join("; ")}.`;
  if (asked?.risk === "unknown" && excesses.every((excess) => excess.includes("triage.risk"))) {
    const hint = 'Start `risk` with low, medium or high, as in "low: one function".';
    throw refused("not_delegated", message, hint, { field: "risk" });
  }
  const escalate = `hearsay triage ${cluster.cluster_id} --decision escalate --reason "..."`;
  throw refused("not_delegated", message, `Leave it for an owner, or run \`${escalate}\`.`);
}

/** The problem of each answer that counts towards today's `daily`: every proposal, and each counted decision. */
export async function answeredToday(project: Project, db: Db): Promise<string[]> {
  const since = startOfToday(project);
  const proposals = await db.selectFrom("proposals").select("cluster_id").where("created_at", ">=", since).execute();
  // Only a limit that the project has set makes a decision count.
  const decisions = project.config.triage.daily
    ? await db.selectFrom("decisions").select(["cluster_id", "assessment"]).where("decided_at", ">=", since).execute()
    : [];
  return [...proposals, ...decisions.filter(({ assessment }) => assessment.counted)].map((row) => row.cluster_id);
}

export function requireAnswerLeft(daily: number, answered: readonly string[]): void {
  if (answered.length >= daily)
    throw refused("daily_limit", `triage.daily is ${daily}, and today's are used.`, "Go on tomorrow.");
}

/** Closing a bug or a request rejects it in effect. A question cannot be delegated, and anyone may close one. */
export function requireMayClose(limits: Limits, cluster: Cluster): void {
  if (cluster.kind === "bug_candidate" || cluster.kind === "feature_request") requireWithinLimits(limits, cluster);
}
