import { setTimeout as sleep } from "node:timers/promises";
import type { MiddlewareHandler } from "hono";
import { invalid } from "../core/errors.ts";
import { HttpError } from "./errors.ts";

const LIMIT_MIB = 2;
const LIMIT = LIMIT_MIB * 1024 * 1024;
const DISCARD_MS = 2000;

type Reader = ReadableStreamDefaultReader<Uint8Array>;

/** Undefined once it is over the limit. */
async function readWithinLimit(reader: Reader): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > LIMIT) return undefined;
    chunks.push(part.value);
  }
  return Buffer.concat(chunks);
}

async function discard(reader: Reader): Promise<void> {
  while (!(await reader.read()).done);
}

function cutShort(): never {
  throw invalid("invalid_input", "body: it was cut short.", "Send the request again.");
}

/** Reads the whole body before any handler does, or refuses it. */
export const limitBody: MiddlewareHandler = async ({ req }, next) => {
  const reader = req.raw.body?.getReader();
  if (!reader) return next();
  const body = Number(req.header("Content-Length")) > LIMIT ? undefined : await readWithinLimit(reader).catch(cutShort);
  if (!body) {
    // A client that is cut off while it still sends sees a reset, and not the reason.
    await Promise.race([discard(reader).catch(() => {}), sleep(DISCARD_MS, undefined, { ref: false })]);
    throw new HttpError(413, "body_too_large", `body: larger than ${LIMIT_MIB} MiB.`, "Send less at a time.", {
      Connection: "close",
    });
  }
  req.raw = new Request(req.url, { method: req.method, headers: req.raw.headers, signal: req.raw.signal, body });
  return next();
};
