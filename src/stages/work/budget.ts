import { dateIn } from "../../core/calendar.ts";
import type { Task } from "../../core/records/task.ts";
import { count } from "../../core/text.ts";
import { attemptsAtProblem } from "../../store/attempts.ts";
import type { Db } from "../../store/tables.ts";
import { AGENT_PREFIX } from "../common/agent-gate.ts";
import type { Project } from "../project.ts";

const LONGEST_DAY_MS = 26 * 3_600_000;

/** Which limit keeps an agent from another attempt at the task, if any does. */
export async function spentBudget({ config, store }: Project, db: Db, task: Task): Promise<string | undefined> {
  const allowed = task.contract.budget.attempts;
  if ((await attemptsAtProblem(db, task.cluster_id)).length >= allowed) {
    return `the problem has had its ${count(allowed, "attempt")}; cancel the task and accept it with a higher --attempts, or do it by hand`;
  }

  const now = Date.parse(store.now());
  const recent = await db
    .selectFrom("attempts")
    .select("started_at")
    .where("started_at", ">", new Date(now - LONGEST_DAY_MS).toISOString())
    .where("worker", "like", `${AGENT_PREFIX}%`)
    .execute();
  const dateOf = (instant: string | number): string => dateIn(config.project.timezone, new Date(instant));
  const today = recent.filter(({ started_at }) => dateOf(started_at) === dateOf(now)).length;
  if (today < config.budget.daily_attempts) return undefined;
  return `agents have made today's ${count(config.budget.daily_attempts, "attempt")} (budget.daily_attempts); it goes on tomorrow`;
}
