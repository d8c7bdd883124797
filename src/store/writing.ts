import type { Insertable, Kysely } from "kysely";
import type { Db, Tables } from "./schema.ts";

// Kysely cannot check a row against a table whose name is a type parameter, so the signatures below do that.
const untyped = (tx: Db) => tx as unknown as Kysely<Record<string, Record<string, unknown>>>;

/** Inserts the row unless its key is taken, and says whether it did. */
export async function insertIfNew<Table extends keyof Tables>(
  tx: Db,
  table: Table,
  row: Insertable<Tables[Table]>,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await untyped(tx)
    .insertInto<string>(table)
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows === 1n;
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
