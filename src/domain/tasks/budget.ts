import type { AgentRun, Task } from "../../core/records/task.ts";
import { count, dollars } from "../../core/text.ts";
import { dateIn } from "../../core/time/calendar.ts";
import { attemptsAtProblem } from "../../store/attempts.ts";
import { clusterFamily } from "../../store/clusters.ts";
import type { Db } from "../../store/schema.ts";
import type { Project } from "../project.ts";

const LONGEST_DAY_MS = 26 * 3_600_000;

type Spending = Pick<AgentRun, "cost_usd" | "reserved_usd">;
type PastRun = Spending & Pick<AgentRun, "role" | "stop" | "started_at">;

/** A run of unknown cost, or one that is still going, counts as all that was reserved for it. */
export function spentOn(runs: readonly Spending[]): number {
  return runs.reduce((sum, { cost_usd, reserved_usd }) => sum + (cost_usd ?? reserved_usd), 0);
}

/** Those of the project's calendar day. */
export async function agentRunsToday({ config, store }: Project, db: Db): Promise<PastRun[]> {
  const now = Date.parse(store.now());
  const dateOf = (instant: string | number): string => dateIn(config.project.timezone, new Date(instant));
  const recent = await db
    .selectFrom("agent_runs")
    .select(["role", "stop", "started_at", "cost_usd", "reserved_usd"])
    .where("started_at", ">", new Date(now - LONGEST_DAY_MS).toISOString())
    .execute();
  return recent.filter(({ started_at }) => dateOf(started_at) === dateOf(now));
}

/** Whether the run counts towards the day's attempts. */
export function isAttempt({ role, stop }: PastRun): boolean {
  return role === "worker" && stop !== "quota" && stop !== "unavailable";
}

/** Which limit keeps an agent from another run on the task, if any does. */
export async function spentBudget(
  project: Project,
  db: Db,
  task: Task,
  role: AgentRun["role"],
): Promise<string | undefined> {
  const { attempt_usd, task_usd, daily_usd, daily_attempts } = project.config.budget;
  const allowed = task.contract.budget.attempts;
  if (role === "worker" && (await attemptsAtProblem(db, task.cluster_id)).length >= allowed) {
    return `the problem has had its ${count(allowed, "attempt")}; cancel the task and accept it with a higher --attempts, or do it by hand`;
  }

  const runs = db.selectFrom("agent_runs").select(["cost_usd", "reserved_usd"]);
  const overLimit = (spent: number, limit: number | undefined, key: string): string | undefined =>
    limit !== undefined && spent + attempt_usd > limit + 1e-9
      ? `${dollars(spent)} of ${dollars(limit)} is spent (budget.${key}), and a run may cost ${dollars(attempt_usd)}`
      : undefined;
  const onProblem = await runs.where("cluster_id", "in", await clusterFamily(db, task.cluster_id)).execute();

  const today = await agentRunsToday(project, db);
  const attempts = today.filter(isAttempt);
  if (role === "worker" && attempts.length >= daily_attempts) {
    return `agents have made today's ${count(daily_attempts, "attempt")} (budget.daily_attempts); it goes on tomorrow`;
  }
  return overLimit(spentOn(onProblem), task_usd, "task_usd") ?? overLimit(spentOn(today), daily_usd, "daily_usd");
}
