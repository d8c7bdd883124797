import { pino } from "pino";
import { redactSecrets } from "../../system/redaction/index.ts";
import type { ProgressDisplay } from "./progress.ts";

const COUNT_EVERY_MS = 5000;
const OWN_LINE = /^\{"level":"\w+","time":.*\}$/;

/**
 * Progress as JSON lines. Where there is an event, the message is left out, since it may quote a report.
 * This file is loaded only for `--log-format json`, because pino takes time to load.
 */
export function jsonLog(stream: NodeJS.WriteStream): ProgressDisplay {
  const log = pino({ timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } }, stream);
  let countedAt = performance.now();
  // Redaction is asynchronous, and lines have to keep their order.
  let written: Promise<unknown> = Promise.resolve();
  const inTurn = (write: () => unknown): void => {
    written = written.then(write);
  };
  return {
    clear() {},
    show({ message, done, total, event, relayed }) {
      if (relayed && OWN_LINE.test(message)) inTurn(() => stream.write(`${message}\n`));
      else if (event) inTurn(() => log[event.level ?? "info"]({ event: event.name, ...event.fields }));
      else if (done === undefined) inTurn(async () => log.info({ event: "notice" }, await redactSecrets(message)));
      else if (performance.now() - countedAt >= COUNT_EVERY_MS) {
        countedAt = performance.now();
        inTurn(() => log.info({ event: "progress", done, total }, message));
      }
    },
  };
}
