import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { authorize } from "../core/roles.ts";
import { storeVersion } from "../operations/server/serve.ts";
import { authenticate } from "../operations/token/sign-in.ts";
import type { Authenticated } from "./authentication.ts";
import { HttpError } from "./errors.ts";
import type { Sessions } from "./sessions.ts";

const POLL_MS = 500;
/** Proxies close a silent connection, and a token can expire without the store changing. */
const POLLS_PER_HEARTBEAT = 30;
const MOST_STREAMS = 32;

/** Says that something changed, never what: each page reads again, under its own token. */
export function events(sessions: Sessions, stopping: AbortSignal): (context: Context<Authenticated>) => Response {
  const open = new Map<string, number>();
  function count(bearer: string, step: number): void {
    open.set(bearer, (open.get(bearer) ?? 0) + step);
    if (open.get(bearer) === 0) open.delete(bearer);
  }

  return (context) => {
    const { actor, bearer } = context.var;
    authorize(actor, "read");
    if ((open.get(bearer) ?? 0) >= MOST_STREAMS)
      throw new HttpError(429, "too_many_streams", `This token has ${MOST_STREAMS} streams open.`, "Close some.");
    // Nobody would read the stream, or end it.
    if (context.req.method === "HEAD") return context.body(null, 200, { "Content-Type": "text/event-stream" });
    context.header("X-Accel-Buffering", "no");
    return streamSSE(context, async (stream) => {
      count(bearer, 1);
      try {
        let seen = await storeVersion(sessions.reader);
        await stream.write(": listening\n\n");
        for (let polls = 1; ; polls++) {
          await stream.sleep(POLL_MS);
          if (stream.aborted || stopping.aborted) return;
          const version = await storeVersion(sessions.reader);
          if (version === seen && polls % POLLS_PER_HEARTBEAT !== 0) continue;
          if (!(await authenticate(sessions.reader, bearer))) return;
          await stream.write(version === seen ? ": listening\n\n" : "event: change\ndata:\n\n");
          seen = version;
        }
      } finally {
        count(bearer, -1);
      }
    });
  };
}
