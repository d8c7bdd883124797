import { messageOf } from "../../core/errors.ts";
import type { ReplyChannel } from "../../core/ports/channel.ts";
import type { Signal } from "../../core/records/signal.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { checkoutWait, whyCommandWaits } from "../../system/checkout/drift.ts";
import { describeEnding, runProcess, shell } from "../../system/process.ts";
import { redact } from "../../system/redaction/index.ts";
import { type Settings, whyCommandWaitsNow } from "../../system/settings.ts";
import { checkWriteGuard } from "../../system/write-guard.ts";
import { configuredSources } from "../sources/configured.ts";

// A shell reports a child that a signal killed as 128 plus the signal's number.
const SIGNAL_EXITS = { first: 129, last: 192 };

/** How a signal is answered: at its source, or else by the reply command. With neither, a person sends the draft. */
export function replyChannel(project: Settings & { signal: AbortSignal }, to: Signal): ReplyChannel | undefined {
  const atSource = configuredSources(project)
    .map(({ source }) => source.channelFor(to))
    .find(Boolean);
  const { command } = project.config.replies;
  return atSource ?? (command ? commandChannel(command, project) : undefined);
}

/** The operator's own program, for sources that Hearsay cannot post to. It gets the operator's whole environment. */
function commandChannel(command: string, settings: Settings): ReplyChannel {
  const [cwd, timeoutMs] = [settings.root, milliseconds(settings.config.replies.timeout)];
  return {
    wait: checkoutWait("the reply command", whyCommandWaits(settings, command)),
    async send(
      { idempotency_key, kind, signal_id, body },
      { source, source_scope, source_id, source_url, thread },
      signal,
    ) {
      const why =
        (await whyCommandWaitsNow(settings, command)) ??
        (await checkWriteGuard(signal).then(() => undefined, messageOf));
      if (why) return { outcome: "not_sent", reason: `The reply command was not started: ${why}` };
      const message = { idempotency_key, kind, signal_id, body, source, source_scope, source_id, source_url, thread };
      const input = `${JSON.stringify(message)}\n`;
      const run = await runProcess({ argv: shell(command), cwd, env: process.env, input, timeoutMs, signal });
      const output = oneLine(await redact(lastLines(run.log, 3)), 300);
      if (run.exitCode === 0) return { outcome: "sent", receipt: output || null };

      const wasKilled =
        run.exitCode !== null && run.exitCode >= SIGNAL_EXITS.first && run.exitCode <= SIGNAL_EXITS.last;
      const isCertain = run.ending === "not_started" || (run.ending === "exited" && !wasKilled);
      const reason = `The reply command ${describeEnding(run)}${output ? `: ${output}` : "."}`;
      return { outcome: isCertain ? "not_sent" : "unknown", reason };
    },
  };
}
