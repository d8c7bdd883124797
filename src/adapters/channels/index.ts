import type { ReplyChannel } from "../../core/ports/channel.ts";
import type { Signal } from "../../core/records/signal.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { Settings } from "../../system/settings.ts";
import { configuredSources } from "../sources/configured.ts";
import { commandChannel } from "./command.ts";

/** How a signal is answered: at its source, or else by the reply command. With neither, a person sends the draft. */
export function replyChannel(project: Settings & { signal: AbortSignal }, to: Signal): ReplyChannel | undefined {
  const atSource = configuredSources(project)
    .map(({ source }) => source.channelFor(to))
    .find(Boolean);
  const { command, timeout } = project.config.replies;
  return atSource ?? (command ? commandChannel(command, project.root, milliseconds(timeout)) : undefined);
}
