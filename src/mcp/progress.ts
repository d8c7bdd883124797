import type { ProgressToken, ServerNotification } from "@modelcontextprotocol/sdk/types.js";
import type { SessionOptions } from "../operations/session.ts";

const HEARTBEAT_MS = 10_000;

export interface ProgressReporter {
  report: NonNullable<SessionOptions["progress"]>;
  stop(): void;
}

/** The latest message is repeated, so that a client does not give up on a test suite that runs in silence. */
export function progressReporter(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): ProgressReporter {
  if (progressToken === undefined) return { report() {}, stop() {} };
  let progress = 0;
  let latest = "Working";
  const notify = (): void => {
    const params = { progressToken, progress: ++progress, message: latest };
    // A client that has gone needs no progress.
    send({ method: "notifications/progress", params }).catch(() => {});
  };
  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  return {
    report({ message, done, total }) {
      latest = done === undefined ? message : `${message}: ${done}${total === undefined ? "" : ` of ${total}`}`;
      notify();
    },
    stop: () => clearInterval(heartbeat),
  };
}
