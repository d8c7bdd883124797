import { Kysely, sql } from "kysely";
import { systemClock } from "../system/clock.ts";
import { FORMAT, migrate } from "./migrate.ts";
import type { Db, Tables } from "./schema.ts";
import { sqliteBackend } from "./sqlite.ts";

export interface TableLayout {
  name: string;
  columns: string[];
  key: string[];
  /** The other tables that its rows point into. */
  parents: string[];
  /** The columns that point to a row of the same table. */
  loops: string[];
}

/** An empty SQLite store as the Hearsay of that format made it. */
export async function createAtFormat(file: string, format: number): Promise<Db> {
  const { dialect, prepare, spelling } = await sqliteBackend(file, systemClock);
  const db = new Kysely<Tables>({ dialect });
  try {
    await prepare(db);
    await migrate(db, spelling, systemClock().toISOString(), format);
    return db;
  } catch (error) {
    await db.destroy().catch(() => {});
    throw error;
  }
}

/**
 * The tables that hold records, each after those that it points into. They follow from the migrations, so a new table
 * is never left out of a backup, and what else lives in a PostgreSQL database is never touched.
 */
export async function readLayout(format: number = FORMAT): Promise<TableLayout[]> {
  const db = await createAtFormat(":memory:", format);
  try {
    const { rows } = await sql<{ name: string }>`select name from sqlite_schema
      where type = 'table' and name <> 'migrations' and name not like 'sqlite%' order by name`.execute(db);
    const tables = new Map<string, TableLayout>();
    for (const { name } of rows) tables.set(name, await describe(db, name));
    const ordered = new Set<TableLayout>();
    const add = (table?: TableLayout): void => {
      for (const parent of table?.parents ?? []) add(tables.get(parent));
      if (table) ordered.add(table);
    };
    for (const table of tables.values()) add(table);
    return [...ordered];
  } finally {
    await db.destroy();
  }
}

async function describe(db: Db, name: string): Promise<TableLayout> {
  const columns = await sql<{ name: string; pk: number }>`select name, pk from pragma_table_info(${name})`.execute(db);
  const links = await sql<{ table: string; from: string }>`select * from pragma_foreign_key_list(${name})`.execute(db);
  return {
    name,
    columns: columns.rows.map((column) => column.name),
    key: columns.rows.filter(({ pk }) => pk > 0).map((column) => column.name),
    parents: links.rows.filter(({ table }) => table !== name).map(({ table }) => table),
    loops: links.rows.filter(({ table }) => table === name).map(({ from }) => from),
  };
}
