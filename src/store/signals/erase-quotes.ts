import { isDeepStrictEqual } from "node:util";
import { type RawBuilder, sql } from "kysely";
import { groupBy } from "../../core/lists.ts";
import { eraseLines } from "../boilerplate.ts";
import { chunks } from "../chunks.ts";
import { departuresOf } from "../departures.ts";
import { dropAnswersAbout } from "../model-calls.ts";
import type { Db, SignalRow, Tables } from "../schema.ts";
import { eraseVectors } from "../vectors.ts";
import { updateRows } from "../writing.ts";

/** Returns the text with whatever has to go blanked out. */
export type Eraser = (text: string) => string;

interface Place {
  table: keyof Tables;
  key: string[];
  columns: string[];
}

/** `about` picks the rows about a problem, where that is not their `cluster_id`. */
type ProblemPlace = Place & { about?: (cluster_id: string) => RawBuilder<unknown> };

const ofTask = (id: string): RawBuilder<unknown> =>
  sql`task_id in (select task_id from tasks where cluster_id = ${id})`;

/** Where a person, a model or an agent may have repeated a report. */
const RECORDS: readonly ProblemPlace[] = [
  { table: "decisions", key: ["decision_id"], columns: ["reason", "assessment", "review_trigger"] },
  { table: "moves", key: ["sequence"], columns: ["reason"] },
  { table: "tasks", key: ["task_id"], columns: ["contract"] },
  { table: "attempts", key: ["attempt_id"], columns: ["report", "failure"] },
  { table: "outbox", key: ["outbox_id"], columns: ["body", "error"] },
  { table: "proposals", key: ["proposal_id"], columns: ["proposed", "note"] },
  { table: "reviews", key: ["review_id"], columns: ["report"], about: ofTask },
  { table: "waivers", key: ["task_id", "head", "gate"], columns: ["reason"], about: ofTask },
  { table: "pull_requests", key: ["task_id"], columns: ["objection", "change_requests", "title"], about: ofTask },
  {
    table: "regroupings",
    key: ["sequence"],
    columns: ["reason"],
    about: (id) => sql`from_cluster = ${id} or to_cluster = ${id}`,
  },
];

/** These are made from a problem's own reports, and are too many or too long to search for every problem. */
const DERIVED: readonly ProblemPlace[] = [
  { table: "clusters", key: ["cluster_id"], columns: ["title"] },
  { table: "signals", key: ["signal_id"], columns: ["cluster_reason"] },
  { table: "departures", key: ["signal_id"], columns: ["cluster_reason"] },
  { table: "agent_runs", key: ["run_id"], columns: ["log"] },
];

/** Their rows name no problem, but are often about one. */
const NOTES: readonly Place[] = [
  { table: "candidates", key: ["candidate_id"], columns: ["scenario", "why", "draft_case"] },
  { table: "step_failures", key: ["step", "subject"], columns: ["error"] },
];

/** Free text about anything at all. */
const REMARKS: readonly Place[] = [
  { table: "incidents", key: ["incident_id"], columns: ["summary"] },
  { table: "lesson_findings", key: ["finding_id"], columns: ["summary"] },
  { table: "lesson_drafts", key: ["finding_id"], columns: ["proposed", "note"] },
  { table: "lesson_proposals", key: ["proposal_id"], columns: ["proposed", "note"] },
  { table: "pauses", key: ["activity"], columns: ["reason"] },
];

const REVISIONS: Place = {
  table: "signal_revisions",
  key: ["signal_id", "revision"],
  columns: ["title", "verbatim_excerpt"],
};

const ATTACHMENTS: Place = { table: "attachments", key: ["signal_id"], columns: ["files"] };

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

/** Rewrites the rows that match, and says whether it changed any. */
async function rewrite(tx: Db, place: Place, where: RawBuilder<unknown>, erase: Eraser): Promise<boolean> {
  const table = sql.table(place.table);
  const wanted = sql.join([...place.key, ...place.columns].map((column) => sql.ref(column)));
  const { rows } = await sql<Record<string, unknown>>`select ${wanted} from ${table} where ${where}`.execute(tx);
  let changed = false;
  for (const row of rows) {
    const changes = place.columns.flatMap((column) => {
      const value = eraseWithin(row[column], erase);
      return isDeepStrictEqual(value, row[column]) ? [] : [sql`${sql.ref(column)} = ${value}`];
    });
    if (changes.length === 0) continue;
    const isRow = place.key.map((column) => sql`${sql.ref(column)} = ${row[column]}`);
    await sql`update ${table} set ${sql.join(changes)} where ${sql.join(isRow, sql` and `)}`.execute(tx);
    changed = true;
  }
  return changed;
}

/** The problems, and every other that they were merged with or split from. */
export async function withRelatedClusters(tx: Db, cluster_ids: Iterable<string>): Promise<Set<string>> {
  const related = new Set(cluster_ids);
  for (const id of related) {
    const { rows } = await sql<{ id: string }>`
      select from_cluster as id from regroupings where to_cluster = ${id}
      union select cluster_id from clusters where merged_into = ${id}`.execute(tx);
    for (const row of rows) related.add(row.id);
  }
  return related;
}

type Membership = { cluster_id: string; signal_id: string };

/** The problems that the signals have left, as one does once it is found irrelevant, or that have answered or cited one. */
async function listPastProblems(tx: Db, signals: readonly SignalRow[]): Promise<Membership[]> {
  const found: Membership[][] = [];
  for (const ids of chunks(signals.map(({ signal_id }) => signal_id))) {
    for (const table of ["former_members", "outbox"] as const)
      found.push(
        await tx.selectFrom(table).select(["cluster_id", "signal_id"]).where("signal_id", "in", ids).execute(),
      );
  }
  for (const { cluster_id, assessment } of await tx
    .selectFrom("decisions")
    .select(["cluster_id", "assessment"])
    .execute())
    found.push(assessment.statements.map(({ signal_id }) => ({ cluster_id, signal_id })));
  // Older stores did not record who left a problem, but one that is now empty still has its first report's time.
  const { rows: emptied } = await sql<{ cluster_id: string; first_seen: string }>`
    select cluster_id, first_seen from clusters where reports = 0
      and not exists (select 1 from signals where signals.cluster_id = clusters.cluster_id)`.execute(tx);
  const byTime = new Map(signals.map(({ created_at, signal_id }) => [created_at, signal_id]));
  found.push(emptied.map(({ cluster_id, first_seen }) => ({ cluster_id, signal_id: byTime.get(first_seen) ?? "" })));
  return found.flat();
}

/** The problems whose records may quote the signals, each with those of the signals that it may quote. */
export async function listProblemsOf(tx: Db, signals: readonly SignalRow[]): Promise<Map<string, Set<SignalRow>>> {
  const problems = new Map<string, Set<SignalRow>>();
  const add = (id: string, signal: SignalRow): unknown => problems.set(id, (problems.get(id) ?? new Set()).add(signal));
  for (const [home, members] of groupBy(signals, ({ cluster_id }) => cluster_id ?? "")) {
    for (const id of home ? await withRelatedClusters(tx, [home]) : []) for (const signal of members) add(id, signal);
  }
  const byId = new Map(signals.map((signal) => [signal.signal_id, signal]));
  for (const { cluster_id, signal_id } of await listPastProblems(tx, signals)) {
    const signal = byId.get(signal_id);
    if (signal) add(cluster_id, signal);
  }
  return problems;
}

export async function eraseInProblem(tx: Db, cluster_id: string, erase: Eraser): Promise<void> {
  for (const { about, ...place } of [...RECORDS, ...DERIVED]) {
    await rewrite(tx, place, about?.(cluster_id) ?? sql`cluster_id = ${cluster_id}`, erase);
  }
}

/** Searches every problem's records with `erase`, and the notes that name no problem with `eraseInNotes`. */
export async function eraseInRecords(tx: Db, erase: Eraser, eraseInNotes: Eraser): Promise<void> {
  for (const place of [...RECORDS, ...REMARKS]) await rewrite(tx, place, sql`1 = 1`, erase);
  for (const place of NOTES) await rewrite(tx, place, sql`1 = 1`, eraseInNotes);
}

export function eraseInRevisions(tx: Db, signal_id: string, erase: Eraser): Promise<boolean> {
  return rewrite(tx, REVISIONS, sql`signal_id = ${signal_id}`, erase);
}

export function eraseInAttachments(tx: Db, signal_id: string, erase: Eraser): Promise<boolean> {
  return rewrite(tx, ATTACHMENTS, sql`signal_id = ${signal_id}`, erase);
}

/** Gives a signal this text in place of all that it has ever said. */
export async function overwriteSignal(
  tx: Db,
  signal: SignalRow,
  title: string,
  verbatim_excerpt: string,
): Promise<void> {
  await tx.deleteFrom("signal_revisions").where("signal_id", "=", signal.signal_id).execute();
  await saveBlankedSignal(tx, signal, { title, verbatim_excerpt, inferred_problem: title, evidence: [] });
}

/** Grouping lists the words that a signal shares with the one that it is like. */
function withoutSharedWords(reason: string | null): string | null {
  return reason?.replace(/^(Like \S+: .*) \([^()]*\)\.$/, "$1.") ?? null;
}

/**
 * Stores a signal from which someone else's words were erased, and drops what models made of it. It keeps its
 * `content_hash`, so that the same item from its source is no edit.
 */
export async function saveBlankedSignal(
  tx: Db,
  { signal_id, cluster_reason }: SignalRow,
  blanked: Pick<SignalRow, "title" | "verbatim_excerpt" | "inferred_problem" | "evidence">,
): Promise<void> {
  const reason = withoutSharedWords(cluster_reason);
  await updateRows(tx, "signals", { signal_id }, { ...blanked, cluster_reason: reason, needs_grouping: true });
  const departure = (await departuresOf(tx, [signal_id])).get(signal_id);
  if (departure)
    await updateRows(tx, "departures", { signal_id }, { cluster_reason: withoutSharedWords(departure.cluster_reason) });
  await dropAnswersAbout(tx, signal_id);
  await eraseVectors(tx, signal_id);
  await eraseLines(tx, signal_id);
}
