import { replyChannel } from "../../adapters/channels/index.ts";
import { groupBy } from "../../core/lists.ts";
import type { ReplyChannel } from "../../core/ports/channel.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";
import { withWriteGuard } from "../../system/write-guard.ts";
import type { Project } from "../project.ts";
import { threadKey } from "../reports/threads.ts";
import { passDoor } from "./door.ts";

/** The thread's part of a reply's idempotency key. Stored keys depend on this exact form. */
export function threadOf({ source, source_scope, thread }: Signal): string[] {
  return [source, source_scope, thread];
}

export function reportsByThread(signals: readonly Signal[]): Signal[][] {
  return [...groupBy(signals.filter(isReport), threadKey).values()];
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
