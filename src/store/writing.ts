import type { Insertable, UnknownRow, Updateable } from "kysely";
import { chunks } from "./chunks.ts";
import { type Match, untyped } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

type Rows<Table extends keyof Tables> = Insertable<Tables[Table]> | Array<Insertable<Tables[Table]>>;

/** Inserts one row, or any number of them. */
export async function insertRows<Table extends keyof Tables>(tx: Db, table: Table, rows: Rows<Table>): Promise<void> {
  for (const some of chunks([rows].flat() as UnknownRow[]))
    await untyped(tx).insertInto<string>(table).values(some).execute();
}

export async function updateRows<Table extends keyof Tables>(
  tx: Db,
  table: Table,
  match: Match<Table>,
  changes: Updateable<Tables[Table]>,
): Promise<void> {
  // Kysely would leave that condition out, and change more rows than were meant.
  if (Object.values(match).includes(undefined)) throw new Error(`An update of ${table} matches on undefined.`);
  await untyped(tx)
    .updateTable<string>(table)
    .set(changes)
    .where((where) => where.and(match as UnknownRow))
    .execute();
}

/** Inserts the rows whose keys are not taken, in one statement, and says whether there were any. */
export async function insertIfNew<Table extends keyof Tables>(
  tx: Db,
  table: Table,
  rows: Rows<Table>,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await untyped(tx)
    .insertInto<string>(table)
    .values([rows].flat() as UnknownRow[])
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows !== 0n;
}

/** Inserts the row, or writes it over the one that has the same values in the `key` columns. */
export async function upsert<Table extends keyof Tables>(
  tx: Db,
  table: Table,
  key: Array<keyof Tables[Table] & string>,
  row: Insertable<Tables[Table]>,
): Promise<void> {
  await untyped(tx)
    .insertInto<string>(table)
    .values(row)
    .onConflict((conflict) => conflict.columns(key).doUpdateSet(row))
    .execute();
}
