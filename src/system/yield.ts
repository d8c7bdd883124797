import { setImmediate as nextTurn } from "node:timers/promises";

/** Lets Ctrl-C interrupt a long job. Awaiting SQLite is not enough, since it answers within one turn of the event loop. */
export async function yieldOrAbort(signal: AbortSignal): Promise<void> {
  await nextTurn();
  signal.throwIfAborted();
}
