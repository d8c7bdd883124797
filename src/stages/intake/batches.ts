import { setImmediate as nextTurn } from "node:timers/promises";
import type { Project } from "../project.ts";

/** Rows in one transaction: few enough for one statement's parameters, and for others not to wait long. */
export const BATCH_ROWS = 500;
export const BATCH_CHARACTERS = 2_000_000;

/** SQLite answers without ever leaving the event loop's turn, so a long job has to let Ctrl-C in. */
export async function pause({ signal }: Pick<Project, "signal">): Promise<void> {
  await nextTurn();
  signal.throwIfAborted();
}

export function byScope<Item extends { source: string; source_scope: string }>(
  items: Iterable<Item>,
): Array<[Item, ...Item[]]> {
  const scopes = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = `${item.source}\0${item.source_scope}`;
    const scope = scopes.get(key);
    if (scope) scope.push(item);
    else scopes.set(key, [item]);
  }
  return [...scopes.values()];
}

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH_ROWS) yield items.slice(start, start + BATCH_ROWS);
}
