import { PURPOSES, type Purpose } from "../core/config/models.ts";
import type { AgentRun, Task } from "../core/records/task.ts";
import { count, dollars } from "../core/text.ts";
import { startOfDay } from "../core/time/calendar.ts";
import { attemptsAtProblem } from "../store/attempts.ts";
import { clusterFamily } from "../store/clusters.ts";
import type { Db } from "../store/schema.ts";
import type { Project } from "./project.ts";
/** Agents and models each have their own daily caps. */
export type Spender = "agents" | "models";

/** An agent's run or a call to a model. */
type Charge = Pick<AgentRun, "cost_usd" | "reserved_usd">;

/** What has been spent today, in the project's time zone. */
export interface DailySpend {
  /** Whether the project has any agent, or any model. */
  configured: boolean;
  usd: number;
  /** Null: there is no cap. */
  cap_usd: number | null;
  /** Runs or calls whose cost is not known. Each counts in `usd` as what was reserved for it. */
  unknown: number;
  /** Attempts by agents, or calls to models. */
  uses: number;
  cap_uses: number;
}

export interface ModelSpend {
  usd: number;
  calls: number;
  /** Calls whose cost is unknown. Each counts as what was reserved for it. */
  estimated_calls: number;
}

export function startOfToday({ config, store }: Project): string {
  return startOfDay(config.project.timezone, new Date(store.now())).toISOString();
}

/** A charge of unknown cost, or one that is still running, counts as all that was reserved for it. */
export function totalCost(charges: readonly Charge[]): number {
  const total = charges.reduce((sum, { cost_usd, reserved_usd }) => sum + (cost_usd ?? reserved_usd), 0);
  return Math.round(total * 1e6) / 1e6;
}

function sumUp(charges: readonly Charge[]): Pick<DailySpend, "usd" | "unknown" | "uses"> {
  const unknown = charges.filter(({ cost_usd, reserved_usd }) => cost_usd === null && reserved_usd > 0);
  return { usd: totalCost(charges), unknown: unknown.length, uses: charges.length };
}

export async function readDailySpend(project: Project, db: Db, spender: Spender): Promise<DailySpend> {
  const { agents, budget, models } = project.config;
  const since = startOfToday(project);
  if (spender === "models") {
    const calls = db.selectFrom("model_calls").select(["cost_usd", "reserved_usd"]).where("started_at", ">=", since);
    const configured = PURPOSES.some((purpose) => models[purpose]);
    return { configured, ...sumUp(await calls.execute()), cap_usd: models.daily_usd, cap_uses: models.daily_calls };
  }
  const runs = await db
    .selectFrom("agent_runs")
    .select(["role", "stop", "cost_usd", "reserved_usd"])
    .where("started_at", ">=", since)
    .execute();
  const attempts = runs.filter(({ role, stop }) => role === "worker" && stop !== "quota" && stop !== "unavailable");
  return {
    configured: Boolean(agents.worker ?? agents.reviewer),
    ...sumUp(runs),
    uses: attempts.length,
    cap_usd: budget.daily_usd ?? null,
    cap_uses: budget.daily_attempts,
  };
}

export async function readAllSpend(project: Project): Promise<Record<Spender, DailySpend>> {
  const { db } = project.store;
  return { agents: await readDailySpend(project, db, "agents"), models: await readDailySpend(project, db, "models") };
}

/** Says which of today's caps one more use, which may cost `next`, would exceed. */
export function findExceededCap(spender: Spender, today: DailySpend, next: number): string | undefined {
  const { usd, cap_usd, uses, cap_uses } = today;
  if (uses >= cap_uses) {
    return spender === "agents"
      ? `agents have made today's ${count(cap_uses, "attempt")} (budget.daily_attempts); it goes on tomorrow`
      : `models have had today's ${count(cap_uses, "call")} (models.daily_calls)`;
  }
  if (cap_usd === null || !exceeds(cap_usd, usd, next)) return undefined;
  return spender === "agents"
    ? describeAgentLimit("daily_usd", cap_usd, usd, next)
    : `${dollars(usd)} of today's ${dollars(cap_usd)} is spent (models.daily_usd), and a call may cost ${dollars(Math.ceil(next * 100) / 100)}`;
}

/** A free use is always allowed. The margin absorbs rounding: 0.1 + 0.2 does not exceed 0.3. */
function exceeds(limit: number, spent: number, next: number): boolean {
  return next > 0 && spent + next > limit + 1e-9;
}

function describeAgentLimit(key: string, limit: number, spent: number, next: number): string {
  return `${dollars(spent)} of ${dollars(limit)} is spent (budget.${key}), and a run may cost ${dollars(next)}`;
}

/** Says which limit keeps an agent from another run on the task, if any does. */
export async function findExceededBudget(
  project: Project,
  db: Db,
  task: Task,
  role: AgentRun["role"],
): Promise<string | undefined> {
  const { attempt_usd, task_usd } = project.config.budget;
  const allowed = task.contract.budget.attempts;
  if (role === "worker" && (await attemptsAtProblem(db, task.cluster_id)).length >= allowed) {
    return `the problem has had its ${count(allowed, "attempt")}; cancel the task and accept it again with more attempts, or do it by hand`;
  }
  const runs = db.selectFrom("agent_runs").select(["cost_usd", "reserved_usd"]);
  const spent = totalCost(await runs.where("cluster_id", "in", await clusterFamily(db, task.cluster_id)).execute());
  const today = await readDailySpend(project, db, "agents");
  // A review is no attempt, so only the caps on money hold it back.
  if (role !== "worker") today.cap_uses = Infinity;
  if (today.uses < today.cap_uses && task_usd !== undefined && exceeds(task_usd, spent, attempt_usd))
    return describeAgentLimit("task_usd", task_usd, spent, attempt_usd);
  return findExceededCap("agents", today, attempt_usd);
}

function asModelSpend({ usd, uses, unknown }: ReturnType<typeof sumUp>): ModelSpend {
  return { usd, calls: uses, estimated_calls: unknown };
}

export async function modelSpendToday(project: Project): Promise<ModelSpend> {
  return asModelSpend(await readDailySpend(project, project.store.db, "models"));
}

/** Returns a function that says what the purpose's model has cost since now. */
export async function startMeter({ store: { db } }: Project, purpose: Purpose): Promise<() => Promise<ModelSpend>> {
  const calls = db.selectFrom("model_calls");
  const last = await calls.select("sequence").orderBy("sequence", "desc").limit(1).executeTakeFirst();
  const since = calls
    .select(["cost_usd", "reserved_usd"])
    .where("sequence", ">", last?.sequence ?? 0)
    .where("purpose", "=", purpose);
  return async () => asModelSpend(sumUp(await since.execute()));
}
