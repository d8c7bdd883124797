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

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH_ROWS) yield items.slice(start, start + BATCH_ROWS);
}
