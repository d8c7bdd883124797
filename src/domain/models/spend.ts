import type { Purpose } from "../../core/config/models.ts";
import { count, dollars } from "../../core/text.ts";
import { dateIn } from "../../core/time/calendar.ts";
import type { Db, ModelCall } from "../../store/schema.ts";
import type { Project } from "../project.ts";
import { spentOn } from "../tasks/budget.ts";

const LONGEST_DAY_MS = 26 * 3_600_000;

export type PastCall = Pick<
  ModelCall,
  "purpose" | "settings_hash" | "started_at" | "outcome" | "reserved_usd" | "cost_usd" | "reason"
>;

export interface ModelSpend {
  usd: number;
  calls: number;
  /** Calls whose cost is unknown. Each counts as what was reserved for it. */
  estimated_calls: number;
}

/** The calls of at least the last day, newest first. */
export function recentCalls({ store }: Project, db: Db): Promise<PastCall[]> {
  return db
    .selectFrom("model_calls")
    .select(["purpose", "settings_hash", "started_at", "outcome", "reserved_usd", "cost_usd", "reason"])
    .where("started_at", ">", new Date(Date.parse(store.now()) - LONGEST_DAY_MS).toISOString())
    .orderBy("started_at", "desc")
    .orderBy("sequence", "desc")
    .execute();
}

function spendOf(calls: readonly Pick<PastCall, "cost_usd" | "reserved_usd">[]): ModelSpend {
  return {
    usd: Math.round(spentOn(calls) * 1e6) / 1e6,
    calls: calls.length,
    estimated_calls: calls.filter(({ cost_usd, reserved_usd }) => cost_usd === null && reserved_usd > 0).length,
  };
}

/** Those of the project's calendar day. Working out a date is slow, so the day's start is found by halving. */
export function todayOf({ config, store }: Project, newestFirst: readonly PastCall[]): PastCall[] {
  const dateOf = (instant: string): string => dateIn(config.project.timezone, new Date(instant));
  const today = dateOf(store.now());
  let [low, high] = [0, newestFirst.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (dateOf(newestFirst[middle]?.started_at ?? store.now()) >= today) low = middle + 1;
    else high = middle;
  }
  return newestFirst.slice(0, low);
}

/** Which of the day's caps a call that may cost `next` would break, if any. */
export function reachedCap({ config }: Project, today: readonly PastCall[], next: number): string | undefined {
  const { daily_usd, daily_calls } = config.models;
  const { usd, calls } = spendOf(today);
  if (calls >= daily_calls) return `models have had today's ${count(daily_calls, "call")} (models.daily_calls)`;
  if (next === 0 || usd + next <= daily_usd + 1e-9) return undefined;
  return `${dollars(usd)} of today's ${dollars(daily_usd)} is spent (models.daily_usd), and a call may cost ${dollars(Math.ceil(next * 100) / 100)}`;
}

export async function spentToday(project: Project): Promise<ModelSpend> {
  return spendOf(todayOf(project, await recentCalls(project, project.store.db)));
}

/** Returns a function that says what the purpose has cost since now. */
export async function meter({ store: { db } }: Project, purpose: Purpose): Promise<() => Promise<ModelSpend>> {
  const last = await db
    .selectFrom("model_calls")
    .select("sequence")
    .orderBy("sequence", "desc")
    .limit(1)
    .executeTakeFirst();
  const since = db
    .selectFrom("model_calls")
    .select(["cost_usd", "reserved_usd"])
    .where("sequence", ">", last?.sequence ?? 0)
    .where("purpose", "=", purpose);
  return async () => spendOf(await since.execute());
}
