import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import type { State } from "../core/lifecycle.ts";
import { MESSAGES, type OutboxItem } from "../core/records/outbox.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";
import { AWAITS_SCREENING } from "./signals/read.ts";
import type { Store } from "./store.ts";

const TOTAL = sql<number>`cast(count(*) as integer)`.as("total");

/** How many rows the query finds, whatever columns it selects. */
export async function countRows<Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
): Promise<number> {
  return (await query.clearSelect().clearOrderBy().select(TOTAL).$castTo<{ total: number }>().executeTakeFirstOrThrow())
    .total;
}

export interface Queue {
  total: number;
  /** When its oldest item joined it. */
  since: string | null;
}

export function signalsWaiting(db: Db, stage: "screening" | "grouping"): Promise<Queue> {
  // Literals, so that the partial indexes apply.
  const waits = stage === "screening" ? AWAITS_SCREENING : sql<boolean>`needs_grouping = 1`;
  const since = sql<string | null>`min(observed_at)`.as("since");
  return db.selectFrom("signals").select([TOTAL, since]).where(waits).executeTakeFirstOrThrow();
}

export function problemsWaiting(db: Db, states: readonly State[]): Promise<Queue> {
  const lastMove = sql`(select max(at) from moves where moves.cluster_id = clusters.cluster_id)`;
  return rowsWhere(db, "clusters", { merged_into: null })
    .select([TOTAL, sql<string | null>`min(coalesce(${lastMove}, created_at))`.as("since")])
    .where("status", "in", states)
    .where("reports", ">", 0)
    .executeTakeFirstOrThrow();
}

export function outboxWaiting(db: Db, statuses: ReadonlyArray<OutboxItem["status"]>): Promise<Queue> {
  return db
    .selectFrom("outbox")
    .select([TOTAL, sql<string | null>`min(created_at)`.as("since")])
    .where("status", "in", statuses)
    .where("kind", "in", MESSAGES)
    .executeTakeFirstOrThrow();
}

const JUDGED = {
  proof: ["attempts", "proof"],
  trial_merge: ["trial_merges", "judgement"],
  release: ["verifications", "judgement"],
} as const;
export const JUDGEMENT_KINDS = Object.keys(JUDGED) as Array<keyof typeof JUDGED>;

function verdictIn({ kind }: Store, column: string): RawBuilder<string> {
  if (kind === "sqlite") return sql`${sql.ref(column)} ->> 'verdict'`;
  // PostgreSQL refuses JSON that spells a NUL anywhere, as a test's output may.
  return sql`cast(replace(${sql.ref(column)}, '\\u0000', '\\u0020') as json) ->> 'verdict'`;
}

/** Counted in the database, because each judgement carries its logs. */
export async function countVerdicts(store: Store, kind: keyof typeof JUDGED): Promise<Map<string, number>> {
  const [table, column] = JUDGED[kind];
  const rows = await store.db
    .selectFrom(table)
    .select([verdictIn(store, column).as("outcome"), TOTAL])
    .where(sql.ref(column), "is not", null)
    .groupBy(sql`1`)
    .execute();
  return new Map(rows.map(({ outcome, total }) => [outcome, total]));
}
