import type { Kysely, Selectable, SelectQueryBuilder, UnknownRow } from "kysely";
import type { Db, Tables } from "./schema.ts";

/** The values that some of a row's columns must equal. Null matches a null column. */
export type Match<Table extends keyof Tables> = Partial<Selectable<Tables[Table]>>;

// Kysely cannot check a row against a table whose name is a type parameter, so its callers' signatures do that.
export const untyped = (db: Db) => db as unknown as Kysely<Record<string, UnknownRow>>;

/** Starts a query on the matching rows. A column that `match` leaves undefined may have any value. */
export function rowsWhere<Table extends keyof Tables>(
  db: Db,
  table: Table,
  match: Match<Table>,
): SelectQueryBuilder<Tables, Table, object> {
  return untyped(db)
    .selectFrom<string>(table)
    .where((where) => where.and(match as UnknownRow)) as never;
}
