import { CompiledQuery } from "kysely";
import type { TableLayout } from "./layout.ts";
import type { Db } from "./schema.ts";
import type { Store } from "./store.ts";

/** A value as both databases keep it: JSON is still text, and a flag 0 or 1. */
export type Cell = string | number | Uint8Array | null;

/** Some rows of one table, with their values in the order of its columns. A table's batches follow each other. */
export interface Batch {
  table: TableLayout;
  rows: Cell[][];
}

/** A transaction, and the tables to read or write in it. */
export interface Side {
  db: Db;
  kind: Store["kind"];
  layout: readonly TableLayout[];
}

const BATCH = { first: 8, most: 1024, bytes: 2_000_000 };
/** Both databases allow 32,766. */
const MOST_PARAMETERS = 8000;
/** Rows in these tables do not count as records: Hearsay writes them by itself, even into a new store. */
const BOOKKEEPING = new Set([
  "classifiers",
  "closing_searches",
  "index_state",
  "leases",
  "notice_destinations",
  "noticed_matters",
  "notices",
  "pauses",
  "screened_with",
  "step_failures",
  "target",
  "vector_models",
]);

const quoted = (name: string): string => `"${name}"`;

async function run(db: Db, statement: string, values: Cell[] = []): Promise<Array<Record<string, Cell>>> {
  return (await db.executeQuery<Record<string, Cell>>(CompiledQuery.raw(statement, values))).rows;
}

/** Runs `read` on the store as it is at one instant, without holding up other processes' writes. */
export function inSnapshot<Result>(store: Store, read: (db: Db) => Promise<Result>): Promise<Result> {
  return store.db.transaction().setAccessMode("read only").execute(read);
}

/** Every row, in batches of a few megabytes at most. */
export async function* readTables(side: Side, signal?: AbortSignal): AsyncGenerator<Batch> {
  const { db, kind } = side;
  for (const table of side.layout) {
    // `rowDecoder` parses JSON and flags by column name, so under aliases the values come back as they are stored.
    const aliases = table.columns.map((_, at) => `c${at}`);
    const from = `${table.columns.map((column, at) => `${quoted(column)} as c${at}`).join(", ")} from ${quoted(table.name)}`;
    if (kind !== "sqlite") await run(db, `declare copying no scroll cursor for select ${from}`);
    let last: Cell = Number.MIN_SAFE_INTEGER;
    for (let size = BATCH.first; ; ) {
      signal?.throwIfAborted();
      const found: Array<Record<string, Cell>> = await (kind === "sqlite"
        ? run(db, `select rowid as place, ${from} where rowid > ? order by rowid limit ${size}`, [last])
        : run(db, `fetch ${size} from copying`));
      const rows = found.map((row) => aliases.map((alias) => row[alias] ?? null));
      if (rows.length > 0) yield { table, rows };
      if (rows.length < size) break;
      last = found.at(-1)?.place ?? null;
      size = weightOf(rows) < BATCH.bytes ? Math.min(size * 2, BATCH.most) : Math.ceil(size / 2);
    }
    if (kind !== "sqlite") await run(db, "close copying");
  }
}

function weightOf(rows: Cell[][]): number {
  let bytes = 0;
  for (const row of rows) for (const cell of row) bytes += cell && typeof cell !== "number" ? cell.length : 8;
  return bytes;
}

/** The first table that holds a record, or undefined if the store is as good as new. */
export async function firstRecord({ db, layout }: Side): Promise<string | undefined> {
  for (const { name } of layout) {
    if (!BOOKKEEPING.has(name) && (await run(db, `select 1 from ${quoted(name)} limit 1`)).length > 0) return name;
  }
  return undefined;
}

/** Makes the batches the store's only rows. They must come in the layout's order. */
export async function writeTables(side: Side, batches: AsyncIterable<Batch>): Promise<void> {
  const { db, kind, layout } = side;
  const mark = (at: number): string => (kind === "sqlite" ? "?" : `$${at + 1}`);
  for (const { name } of layout.toReversed()) await run(db, `delete from ${quoted(name)}`);
  // A row may point to a later one of its table, so such values go in last.
  const links: Array<[statement: string, values: Cell[]]> = [];
  for await (const { table, rows } of batches) {
    const { name, columns, key, loops } = table;
    const isKey = key.map((column, at) => `${quoted(column)} = ${mark(at + 1)}`).join(" and ");
    const unlinked = (row: Cell[]): Cell[] =>
      columns.map((column, at) => {
        const value = row[at] ?? null;
        if (value === null || !loops.includes(column)) return value;
        const keys = key.map((part) => row[columns.indexOf(part)] ?? null);
        links.push([`update ${quoted(name)} set ${quoted(column)} = ${mark(0)} where ${isKey}`, [value, ...keys]]);
        return null;
      });
    const most = Math.floor(MOST_PARAMETERS / columns.length);
    for (let first = 0; first < rows.length; first += most) {
      const some = rows.slice(first, first + most);
      const tuples = some.map((_, row) => `(${columns.map((_, at) => mark(row * columns.length + at)).join(",")})`);
      const statement = `insert into ${quoted(name)} (${columns.map(quoted).join(",")}) values ${tuples.join(",")}`;
      await run(db, statement, some.flatMap(unlinked));
    }
  }
  for (const [statement, values] of links) await run(db, statement, values);
  if (kind !== "sqlite") await advanceSequences(side);
}

/**
 * Moves PostgreSQL's sequences past the copied rows, and never backwards, since a rollback would not undo that. SQLite
 * counts on from the highest row by itself.
 */
async function advanceSequences({ db, layout }: Side): Promise<void> {
  for (const { name } of layout.filter(({ columns }) => columns.includes("sequence"))) {
    await run(
      db,
      `select setval(counter, greatest(nextval(counter), (select max("sequence") from ${quoted(name)})))
        from pg_get_serial_sequence($1, 'sequence') as counter`,
      [name],
    );
  }
}
