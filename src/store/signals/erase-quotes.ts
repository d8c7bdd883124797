import { isDeepStrictEqual } from "node:util";
import { type RawBuilder, sql } from "kysely";
import type { Db, Tables } from "../schema.ts";
import { queueForGrouping } from "./grouping.ts";
import type { Thread } from "./read.ts";

/** Returns the text with whatever has to go blanked out. */
export type Eraser = (text: string) => string;

interface Place {
  table: keyof Tables;
  key: string[];
  columns: string[];
}

/** Where a person, a model or an agent may have repeated a report, and which of the rows are about a problem. */
const RECORDS: ReadonlyArray<Place & { about?: (cluster_id: string) => RawBuilder<unknown> }> = [
  { table: "decisions", key: ["decision_id"], columns: ["reason", "assessment", "review_trigger"] },
  { table: "moves", key: ["sequence"], columns: ["reason"] },
  { table: "tasks", key: ["task_id"], columns: ["contract"] },
  { table: "attempts", key: ["attempt_id"], columns: ["report", "failure"] },
  { table: "outbox", key: ["outbox_id"], columns: ["body", "error"] },
  {
    table: "reviews",
    key: ["review_id"],
    columns: ["report"],
    about: (id) => sql`task_id in (select task_id from tasks where cluster_id = ${id})`,
  },
  {
    table: "regroupings",
    key: ["sequence"],
    columns: ["reason"],
    about: (id) => sql`${id} in (from_cluster, to_cluster)`,
  },
];

/** These tables are small and their rows name no problem, so all of each is searched. */
const NOTES: readonly Place[] = [
  { table: "candidates", key: ["candidate_id"], columns: ["scenario", "why", "draft_case"] },
  { table: "step_failures", key: ["step", "subject"], columns: ["error"] },
];

const SIGNALS: Place = {
  table: "signals",
  key: ["signal_id"],
  columns: ["title", "verbatim_excerpt", "inferred_problem"],
};
const REVISIONS: Place = {
  table: "signal_revisions",
  key: ["signal_id", "revision"],
  columns: ["title", "verbatim_excerpt"],
};

/** Applies `erase` to the strings in a stored value. Ids, states and the like must stay what they are. */
function eraseWithin(value: unknown, erase: Eraser): unknown {
  if (typeof value === "string") return erase(value);
  if (Array.isArray(value)) return value.map((child) => eraseWithin(child, erase));
  if (value === null || typeof value !== "object") return value;
  const isFixed = (key: string): boolean =>
    /(?:^|_)(?:id|kind|verdict|outcome|status|platform|reproduction)$/.test(key) && key !== "user_outcome";
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, isFixed(key) ? child : eraseWithin(child, erase)]),
  );
}

/** Rewrites the rows that match, and returns those that it changed. */
async function rewrite(
  tx: Db,
  place: Place,
  where: RawBuilder<unknown>,
  erase: Eraser,
): Promise<Array<Record<string, unknown>>> {
  const table = sql.table(place.table);
  const wanted = sql.join([...place.key, ...place.columns].map((column) => sql.ref(column)));
  const { rows } = await sql<Record<string, unknown>>`select ${wanted} from ${table} where ${where}`.execute(tx);
  const changed = [];
  for (const row of rows) {
    const changes = place.columns.flatMap((column) => {
      const value = eraseWithin(row[column], erase);
      return isDeepStrictEqual(value, row[column]) ? [] : [sql`${sql.ref(column)} = ${value}`];
    });
    if (changes.length === 0) continue;
    const isRow = place.key.map((column) => sql`${sql.ref(column)} = ${row[column]}`);
    await sql`update ${table} set ${sql.join(changes)} where ${sql.join(isRow, sql` and `)}`.execute(tx);
    changed.push(row);
  }
  return changed;
}

/** The problem, and every other that it was merged with or split from. */
export async function relatedClusters(tx: Db, cluster_id: string): Promise<Set<string>> {
  const related = new Set([cluster_id]);
  for (const id of related) {
    const { rows } = await sql<{ id: string }>`
      select from_cluster as id from regroupings where to_cluster = ${id}
      union select cluster_id from clusters where merged_into = ${id}`.execute(tx);
    for (const row of rows) related.add(row.id);
  }
  return related;
}

export async function eraseInRecords(tx: Db, cluster_id: string, erase: Eraser): Promise<void> {
  for (const { about, ...place } of RECORDS) {
    await rewrite(tx, place, about?.(cluster_id) ?? sql`cluster_id = ${cluster_id}`, erase);
  }
}

export async function eraseInNotes(tx: Db, erase: Eraser): Promise<void> {
  for (const place of NOTES) await rewrite(tx, place, sql`1 = 1`, erase);
}

async function eraseInSignals(tx: Db, where: RawBuilder<unknown>, erase: Eraser): Promise<void> {
  await rewrite(tx, REVISIONS, sql`signal_id in (select signal_id from signals where ${where})`, erase);
  for (const { signal_id } of await rewrite(tx, SIGNALS, where, erase)) await queueForGrouping(tx, String(signal_id));
}

export function eraseInThread(tx: Db, { source, source_scope, thread }: Thread, erase: Eraser): Promise<void> {
  return eraseInSignals(tx, sql`source = ${source} and source_scope = ${source_scope} and thread = ${thread}`, erase);
}

/** Applies `erase` to the signals that may hold `mention`, which is in lower case. With no source, in every source. */
export function eraseMentions(tx: Db, mention: string, source: string | undefined, erase: Eraser): Promise<void> {
  const pattern = `%${mention.replace(/[^ -~]|\\/gu, "_")}%`;
  const inSource = source ? sql`lower(source) = ${source.toLowerCase()}` : sql`1 = 1`;
  const mentions = sql`(lower(title || ' ' || verbatim_excerpt) like ${pattern} or revision > 1)`;
  return eraseInSignals(tx, sql`${inSource} and ${mentions}`, erase);
}
