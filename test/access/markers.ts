import { sql } from "kysely";
import { encodeValue, rowDecoder } from "../../src/store/columns.ts";
import { readLayout } from "../../src/store/layout.ts";
import type { Db, Tables } from "../../src/store/schema.ts";
import { COLUMNS, PLAIN_BY_NAME, type Sample } from "./columns.ts";

type Row = Record<string, unknown>;

export const namesIn = (list = "") => list.split(/\s+/).filter(Boolean);

export async function allRows(db: Db, table: string) {
  return (await sql<Row>`select * from ${sql.table(table)}`.execute(db)).rows;
}

/** The text columns that columns.ts leaves out, and those that it lists and the store lacks. */
export async function listUnclassified(db: Db) {
  const known = new Set((await readLayout()).map(({ name }) => name));
  return (await db.introspection.getTables()).flatMap(({ name, columns }) => {
    if (!known.has(name)) return [];
    const table = COLUMNS[name as keyof Tables];
    if (!table) return name;
    const listed = [...namesIn(table.words), ...namesIn(table.plain)];
    const texts = columns.filter(({ dataType }) => /text/i.test(dataType)).map((column) => column.name);
    const unlisted = texts.filter((column) => !listed.includes(column) && !PLAIN_BY_NAME.test(column));
    return [...unlisted, ...listed.filter((column) => !texts.includes(column))].map((column) => `${name}.${column}`);
  });
}

/** Adds the marker to a JSON value's sentences and lists, and leaves its ids and fixed terms as they are. */
function markJson(value: unknown, marker: string): unknown {
  if (typeof value === "string") return value.includes(" ") ? `${value} ${marker}` : value;
  if (Array.isArray(value)) return value.map((each) => markJson(each, marker));
  if (typeof value !== "object" || value === null) return value;
  return { ...Object.fromEntries(Object.entries(value).map(([key, each]) => [key, markJson(each, marker)])), marker };
}

function mark(value: unknown, marker: string, isJson: boolean): unknown {
  if (!isJson) return `${value ?? ""} ${marker}`;
  if (!Array.isArray(value)) return value && markJson(value, marker);
  return value.every((each) => typeof each === "string") && !marker.endsWith("_similar")
    ? [...value, marker]
    : markJson(value, marker);
}

/**
 * Writes `<word>_<table>_<column>` into every column that can hold words, in each row that is about one of the `hidden`
 * ids, so that a leak names its source. Returns the columns into which nothing could be written.
 */
export async function plantMarkers(db: Db, word: string, hidden: ReadonlySet<unknown>, sample: Sample) {
  const empty: string[] = [];
  for (const { name, key } of await readLayout()) {
    const { words, about, row } = COLUMNS[name as keyof Tables];
    if (row)
      await db
        .insertInto(name as "pauses")
        .values(row(sample) as never)
        .execute();
    const rows = (await allRows(db, name)).filter((each) => !about || hidden.has(each[about]));
    const unmarked = new Set(namesIn(words));
    for (const each of words ? rows : []) {
      const changes = namesIn(words).map((column) => {
        const marker = `${word}_${name}_${column}`;
        const marked = encodeValue(mark(each[column], marker, isJsonColumn(column)));
        if (String(marked).includes(marker)) unmarked.delete(column);
        return sql`${sql.ref(column)} = ${marked}`;
      });
      const same = key.map((column) => sql`${sql.ref(column)} = ${each[column]}`);
      await sql`update ${sql.table(name)} set ${sql.join(changes)} where ${sql.join(same, sql` and `)}`.execute(db);
    }
    empty.push(...[...unmarked].map((column) => `${name}.${column}`));
  }
  return empty;
}

function isJsonColumn(column: string): boolean {
  return rowDecoder([column])(["0"])[column] === 0;
}
