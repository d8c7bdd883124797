import { sql } from "kysely";
import { append } from "../../core/lists.ts";
import type { Signal } from "../../core/records/signal.ts";
import { threadKey } from "../../domain/reports/threads.ts";
import { chunks } from "../../store/chunks.ts";
import type { Db } from "../../store/schema.ts";

const COLUMNS = [
  "signal_id",
  "source",
  "source_scope",
  "source_id",
  "source_url",
  "thread",
  "source_state",
  "author_role",
  "observed_at",
  "cluster_id",
  "cluster_reason",
  "pinned",
] as const;
const READ_CHARACTERS = 20_000;

/** A signal without its text. */
export type Entry = Pick<Signal, (typeof COLUMNS)[number]> & {
  /** Its place in the order of writing. */
  position: number;
  /** The position of the first signal of its thread. A thread is one report, however many messages it has. */
  report: number;
};

export interface History {
  entries: Entry[];
  byId: Map<string, Entry>;
  /** What `name` may mean: a signal's id, its link, or its id at the source, with or without `#`. */
  named(name: string): Entry[];
}

export async function readHistory(db: Db): Promise<History> {
  const rows = await db
    .selectFrom("signals")
    .select(COLUMNS)
    .where(sql<boolean>`(title <> '' or verbatim_excerpt <> '')`)
    .orderBy("created_at")
    .orderBy("source_id")
    .orderBy("signal_id")
    .execute();
  const threads = new Map<string, number>();
  const names = new Map<string, Entry[]>();
  const entries = rows.map((row, position): Entry => {
    const thread = threadKey(row);
    const entry = { ...row, position, report: threads.get(thread) ?? position };
    threads.set(thread, entry.report);
    for (const name of new Set([row.signal_id, row.source_id, row.source_url])) if (name) append(names, name, entry);
    return entry;
  });
  return {
    entries,
    byId: new Map(entries.map((entry) => [entry.signal_id, entry])),
    named: (name) => names.get(name) ?? names.get(name.replace(/^#/, "")) ?? [],
  };
}

/** The title and text of each entry, in order, without holding them all. */
export async function* textsOf(
  db: Db,
  entries: readonly Entry[],
): AsyncGenerator<{ entry: Entry; title: string; text: string }> {
  for (const page of chunks(entries)) {
    const ids = page.map(({ signal_id }) => signal_id);
    const rows = await db
      .selectFrom("signals")
      .select(["signal_id", "title", sql<string>`substr(verbatim_excerpt, 1, ${sql.lit(READ_CHARACTERS)})`.as("text")])
      .where("signal_id", "in", ids)
      .execute();
    const found = new Map(rows.map((row) => [row.signal_id, row]));
    for (const entry of page) yield { entry, title: "", text: "", ...found.get(entry.signal_id) };
  }
}

export function isOpener({ position, report }: Entry): boolean {
  return position === report;
}

/** Rounded for reports; null where there is nothing to take a share of. */
export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : Math.round((part / whole) * 1000) / 1000;
}
