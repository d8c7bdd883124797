import { milliseconds } from "../../core/duration.ts";
import type { ReplyChannel } from "../../core/ports/channel.ts";
import type { Settings } from "../../system/settings.ts";
import { commandChannel } from "./command.ts";

/** How replies go out. With none, each stays a draft that a person sends. */
export function replyChannel({ root, config: { replies } }: Settings): ReplyChannel | undefined {
  return replies.command ? commandChannel(replies.command, root, milliseconds(replies.timeout)) : undefined;
}
