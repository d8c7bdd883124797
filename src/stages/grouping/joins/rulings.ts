import { sql } from "kysely";
import { findOriginal, namesIn } from "../../../domain/reports/duplicate-of.ts";
import { chunks } from "../../../store/chunks.ts";
import { listDuplicateClosings } from "../../../store/moves.ts";
import { type Match, rowsWhere } from "../../../store/rows.ts";
import type { Db } from "../../../store/schema.ts";
import { listProblemReports, STATES_PROBLEM } from "../../../store/signals/placed.ts";
import { type Scope, textStart } from "../../../store/signals/read.ts";

/** Only the latest of each sort are read, so that learning costs the same however long a project's history is. */
const MOST_RULINGS = 100;
const READ_CHARACTERS = 2000;

/** A person's word on whether a report is part of the problem that another one is in. */
export interface Ruling {
  signal_id: string;
  other_id: string;
  isSame: boolean;
  /** The signals that moved together with the report. */
  companions: string[];
}

/** The merges, splits and duplicate links that people have made, and that still stand. */
export async function listRulings(tx: Db): Promise<Ruling[]> {
  const all = [...(await regroupings(tx)), ...(await closings(tx)), ...(await comments(tx))];
  const byPair = new Map(all.toReversed().map((ruling) => [[ruling.signal_id, ruling.other_id].sort().join(), ruling]));
  return [...byPair.values()].filter(({ signal_id, other_id }) => signal_id !== other_id);
}

async function regroupings(tx: Db): Promise<Ruling[]> {
  const rows = await tx
    .selectFrom("regroupings")
    .select(["action", "from_cluster", "to_cluster", "evidence"])
    .where("actor", "not like", "model:%")
    // Taking back one's own change says nothing, but taking back a model's merge is a split.
    .where(
      sql<boolean>`not exists (select 1 from regroupings as other where other.undoes = regroupings.change_id
        or (other.change_id = regroupings.undoes and other.actor not like 'model:%'))`,
    )
    .orderBy("sequence", "desc")
    .limit(MOST_RULINGS)
    .execute();
  const rulings: Ruling[] = [];
  for (const { action, from_cluster, to_cluster, evidence } of rows) {
    const isSame = action === "merge";
    const moved = new Set(evidence);
    const members = await reportsOf(tx, isSame ? to_cluster : from_cluster);
    const other_id = members.find((id) => !moved.has(id));
    const signal_id = await firstReportAmong(tx, evidence);
    // A later merge or split may have overruled it.
    if (signal_id && other_id && members.includes(signal_id) === isSame)
      rulings.push({ signal_id, other_id, isSame, companions: evidence });
  }
  return rulings;
}

/** `cluster close --as duplicate`, where the reason names the original. */
async function closings(tx: Db): Promise<Ruling[]> {
  const rulings: Ruling[] = [];
  for (const { cluster_id, reason } of await listDuplicateClosings(tx, MOST_RULINGS)) {
    const companions = await reportsOf(tx, cluster_id);
    const [[signal_id], [name]] = [companions, namesIn(reason)];
    if (!signal_id || !name) continue;
    const scope = await rowsWhere(tx, "signals", { signal_id })
      .select(["source", "source_scope"])
      .executeTakeFirstOrThrow();
    const other_id = await findNamed(tx, name, scope);
    if (other_id) rulings.push({ signal_id, other_id, isSame: true, companions });
  }
  return rulings;
}

/** "Duplicate of #12" under an issue. Anyone can write that, so it counts only from staff. */
async function comments(tx: Db): Promise<Ruling[]> {
  const replies = await rowsWhere(tx, "signals", { author_role: "staff" })
    .select(["source", "source_scope", "thread", textStart(READ_CHARACTERS)])
    .whereRef("thread", "<>", "source_id")
    .where(sql<boolean>`lower(verbatim_excerpt) like '%dup%'`)
    .orderBy("created_at", "desc")
    .orderBy("source_id", "desc")
    .limit(2 * MOST_RULINGS)
    .execute();
  const rulings: Ruling[] = [];
  for (const { source, source_scope, thread, verbatim_excerpt } of replies) {
    const name = findOriginal(verbatim_excerpt);
    const other_id = name && (await findNamed(tx, name, { source, source_scope }));
    const signal_id = other_id && (await findSignal(tx, { source, source_scope, source_id: thread }));
    if (signal_id && other_id) rulings.push({ signal_id, other_id, isSame: true, companions: [] });
  }
  return rulings;
}

/** A number means the item in the same repository or channel. */
export async function findNamed(tx: Db, name: string, scope: Scope): Promise<string | undefined> {
  if (name.startsWith("c-")) return (await reportsOf(tx, name))[0];
  if (name.startsWith("s-")) return findSignal(tx, { signal_id: name });
  return findSignal(tx, name.includes("/") ? { source_url: name } : { ...scope, source_id: name.replace("#", "") });
}

async function findSignal(tx: Db, match: Match<"signals">): Promise<string | undefined> {
  return (await rowsWhere(tx, "signals", match).select("signal_id").executeTakeFirst())?.signal_id;
}

/** The reports of a problem, or of the one that it has been merged into. */
async function reportsOf(tx: Db, cluster_id: string): Promise<string[]> {
  const cluster = await rowsWhere(tx, "clusters", { cluster_id }).select("merged_into").executeTakeFirst();
  if (cluster?.merged_into) return reportsOf(tx, cluster.merged_into);
  return (await listProblemReports(tx, { cluster_id })).rows.map(({ signal_id }) => signal_id);
}

async function firstReportAmong(tx: Db, signal_ids: string[]): Promise<string | undefined> {
  const [some = []] = chunks(signal_ids);
  if (some.length === 0) return undefined;
  const reports = tx.selectFrom("signals").select("signal_id").where("signal_id", "in", some).where(STATES_PROBLEM);
  return (await reports.orderBy("created_at").orderBy("source_id").executeTakeFirst())?.signal_id;
}
