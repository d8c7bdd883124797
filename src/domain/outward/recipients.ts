import type { Config } from "../../core/config/config.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";

export function threadOf({ source, source_scope, thread }: Signal): string[] {
  return [source, source_scope, thread];
}

export function reportsByThread(signals: readonly Signal[]): Signal[][] {
  const threads = new Map<string, Signal[]>();
  for (const signal of signals.filter(isReport)) {
    const key = JSON.stringify(threadOf(signal));
    const reports = threads.get(key) ?? [];
    reports.push(signal);
    threads.set(key, reports);
  }
  return [...threads.values()];
}

/** The first report of each thread: a thread hears once, however many people wrote in it. */
export function recipients(signals: readonly Signal[]): Signal[] {
  return reportsByThread(signals).flatMap((reports) => reports.slice(0, 1));
}

export function standingApproval({ autonomy }: Config): string | null {
  return autonomy.reply === "auto" ? "autonomy.reply" : null;
}
