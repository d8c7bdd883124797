import { replyChannel } from "../../adapters/channels/index.ts";
import type { ReplyChannel } from "../../core/ports/channel.ts";
import type { Signal } from "../../core/records/signal.ts";
import { withWriteGuard } from "../../system/write-guard.ts";
import type { Project } from "../project.ts";
import { passDoor } from "./door.ts";
import { requireTrue } from "./facts.ts";

/** Where a report is answered, if Hearsay can post there. Each request that posts passes the door first. */
export function openReplyChannel(project: Project, to: Signal): ReplyChannel | undefined {
  const channel = replyChannel(project, to);
  if (!channel) return undefined;
  return {
    ...channel,
    send(item, recipient, signal) {
      // The lease is checked last, since the facts take git a moment.
      const guard = (): Promise<void> => requireTrue(project, item.outbox_id).then(() => passDoor(project, "reply"));
      return channel.send(item, recipient, withWriteGuard(signal, guard));
    },
  };
}
