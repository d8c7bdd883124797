import { useState } from "react";
import type { ResultOf } from "../../api/client.ts";

export type Entry = ResultOf<"inbox">[number];
/** `isGone`: it has left the list, and stays only because the person has it under the cursor or selected. */
export type Row = Entry & { isGone?: true };

function withHeld(previous: Row[], fresh: Row[], held: ReadonlySet<string | undefined>): Row[] {
  const rows = [...fresh];
  for (const [place, row] of previous.entries()) {
    if (held.has(row.cluster_id) && !fresh.some(({ cluster_id }) => cluster_id === row.cluster_id))
      rows.splice(place, 0, { ...row, isGone: true });
  }
  return rows;
}

/** The first `size` entries. If a live update removes a row whose id is in `held`, it stays until `dropGone`. */
export function useRows(
  entries: Entry[],
  size: number,
  held: ReadonlySet<string | undefined>,
): { rows: Row[]; dropGone(): void } {
  const [shown, setShown] = useState<{ entries: Entry[]; rows: Row[] }>({ entries, rows: entries.slice(0, size) });
  if (shown.entries !== entries) setShown({ entries, rows: withHeld(shown.rows, entries.slice(0, size), held) });
  const dropGone = (): void => setShown((last) => ({ ...last, rows: last.rows.filter(({ isGone }) => !isGone) }));
  return { rows: shown.rows, dropGone };
}
