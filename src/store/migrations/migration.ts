/** The only column types that SQLite and PostgreSQL spell differently. */
export interface ColumnTypes {
  /** A primary key that counts up. */
  sequence: string;
  binary: string;
}

/** SQL statements that both databases can run. A released migration never changes; add another. */
export type Migration = (types: ColumnTypes) => string[];
