import type { Config } from "../../core/config.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";

export function threadOf({ source, source_scope, thread }: Signal): string[] {
  return [source, source_scope, thread];
}

/** The first report of each thread: a thread hears once, however many people wrote in it. */
export function recipients(signals: readonly Signal[]): Signal[] {
  const byThread = new Map<string, Signal>();
  for (const signal of signals.filter(isReport)) {
    const key = JSON.stringify(threadOf(signal));
    if (!byThread.has(key)) byThread.set(key, signal);
  }
  return [...byThread.values()];
}

export function standingApproval({ autonomy }: Config): string | null {
  return autonomy.reply === "auto" ? "autonomy.reply" : null;
}
