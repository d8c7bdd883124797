/** Few enough rows for both databases' limits on parameters, and for other writers not to wait long for them. */
export const CHUNK_ROWS = 500;

export function* chunks<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += CHUNK_ROWS) yield items.slice(start, start + CHUNK_ROWS);
}
