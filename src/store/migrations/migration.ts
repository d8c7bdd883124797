/** The only column types that SQLite and PostgreSQL spell differently. */
interface ColumnTypes {
  /** A primary key that counts up. */
  sequence: string;
  binary: string;
}

/** SQL statements that both databases can run. A released migration never changes; add another. */
export type Migration = (types: ColumnTypes) => string[];

export interface Spelling extends ColumnTypes {
  /** Makes the other types in a statement mean what they do in SQLite. */
  adapt(statement: string): string;
}

export const MIGRATIONS_TABLE =
  "create table if not exists migrations (version integer primary key, applied_at text not null)";
