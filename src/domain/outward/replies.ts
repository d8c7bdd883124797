import { replyChannel } from "../../adapters/channels/index.ts";
import { inert } from "../../core/control-characters.ts";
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
      // An older version may have drafted it, with a reporter's control characters in it.
      return channel.send({ ...item, body: inert(item.body) }, recipient, withWriteGuard(signal, guard));
    },
  };
}
