import { setTimeout as sleep } from "node:timers/promises";
import type { MiddlewareHandler } from "hono";
import { invalid } from "../core/errors.ts";
import { HttpError } from "./errors.ts";

const LIMIT_MIB = 2;
const LIMIT = LIMIT_MIB * 1024 * 1024;
const DISCARD_MS = 2000;

/** Undefined once it is over the limit. The stream is then left open, for the rest to be discarded. */
async function readWithinLimit(stream: ReadableStream<Uint8Array>): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > LIMIT) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function cutShort(): never {
  throw invalid("invalid_input", "body: it was cut short.", "Send the request again.");
}

/** Reads the whole body before any handler does, or refuses it. */
export const limitBody: MiddlewareHandler = async ({ req }, next) => {
  const stream = req.raw.body;
  if (!stream) return next();
  const body = Number(req.header("Content-Length")) > LIMIT ? undefined : await readWithinLimit(stream).catch(cutShort);
  if (!body) {
    // A client that is cut off while it still sends sees a reset, and not the reason.
    const discarded = stream.pipeTo(new WritableStream()).catch(() => {});
    await Promise.race([discarded, sleep(DISCARD_MS, undefined, { ref: false })]);
    throw new HttpError(413, "body_too_large", `body: larger than ${LIMIT_MIB} MiB.`, "Send less at a time.", {
      Connection: "close",
    });
  }
  req.raw = new Request(req.url, { method: req.method, headers: req.raw.headers, signal: req.raw.signal, body });
  return next();
};
