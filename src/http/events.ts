import type { Context, Handler } from "hono";
import { streamSSE } from "hono/streaming";
import { authorize } from "../core/roles.ts";
import { storeVersion } from "../operations/server/index.ts";
import { authenticate } from "../operations/token/sign-in.ts";
import type { Authenticated } from "./authentication.ts";
import { HttpError } from "./errors.ts";
import type { Sessions } from "./sessions.ts";

const POLL_MS = 500;
/** Proxies close a silent connection, and a token can expire without the store changing. */
const POLLS_PER_HEARTBEAT = 30;
const MOST_STREAMS = 32;

/** Says that something changed, never what: each page reads again, under its own token. */
export function events({ reader }: Sessions): Handler<Authenticated> {
  const open = new Set<Context<Authenticated>>();
  return (context) => {
    const { actor, bearer } = context.var;
    authorize(actor, "read");
    if ([...open].filter((other) => other.var.bearer === bearer).length >= MOST_STREAMS)
      throw new HttpError(429, "too_many_streams", `This token has ${MOST_STREAMS} streams open.`, "Close some.");
    // Nobody would read the stream, or end it.
    if (context.req.method === "HEAD") return context.body(null, 200, { "Content-Type": "text/event-stream" });
    context.header("X-Accel-Buffering", "no");
    return streamSSE(context, async (stream) => {
      open.add(context);
      try {
        let seen = await storeVersion(reader);
        await stream.write(": listening\n\n");
        for (let polls = 1; ; polls++) {
          await stream.sleep(POLL_MS);
          if (stream.aborted || reader.signal.aborted) return;
          const version = await storeVersion(reader);
          if (version === seen && polls % POLLS_PER_HEARTBEAT !== 0) continue;
          if (!(await authenticate(reader, bearer))) return;
          await stream.write(version === seen ? ": listening\n\n" : "event: change\ndata:\n\n");
          seen = version;
        }
      } finally {
        open.delete(context);
      }
    });
  };
}
