import { replyChannel } from "../../adapters/channels/index.ts";
import type { ReplyChannel } from "../../core/ports/channel.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";
import { withWriteGuard } from "../../system/write-guard.ts";
import type { Project } from "../project.ts";
import { passDoor } from "./door.ts";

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

/** Where a report is answered, if Hearsay can post there. Each request that posts passes the door first. */
export function openReplyChannel(project: Project, to: Signal): ReplyChannel | undefined {
  const channel = replyChannel(project, to);
  const guarded = (signal: AbortSignal): AbortSignal => withWriteGuard(signal, () => passDoor(project, "reply"));
  return channel && { ...channel, send: (item, recipient, signal) => channel.send(item, recipient, guarded(signal)) };
}
