import { isProcessId } from "../../system/host.ts";
import type { Cell } from "../copy.ts";
import type { TableLayout } from "../layout.ts";
import type { Tables } from "../schema.ts";

/**
 * Columns that change whenever Hearsay looks, even if it finds nothing. A change to these alone is not worth saving: a
 * later run then reads the same empty stretch again.
 */
const POLL_COLUMNS: { [Table in keyof Tables]?: Array<keyof Tables[Table]> } = {
  closing_searches: ["searched_at"],
  cursors: ["value"],
  index_state: ["generation"],
  leases: [],
  sources: ["collected_at", "woken"],
};

/** The rows without what changes by itself, or undefined for a table in which every change counts. */
export function cellsWorthSaving({ name, columns }: TableLayout, rows: Cell[][]): Cell[][] | undefined {
  const pollColumns: string[] | undefined = POLL_COLUMNS[name as keyof Tables];
  if (!pollColumns) return undefined;
  // A person's claim on a task is a lease too, and outlives the process that took it.
  const isClaim = (row: Cell[]): boolean =>
    !isProcessId(String(row[columns.indexOf("holder")])) && row[columns.indexOf("expires_at")] !== 0;
  return (name === "leases" ? rows.filter(isClaim) : rows).map((row) =>
    row.filter((_, at) => !pollColumns.includes(columns[at] ?? "")),
  );
}
