import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { refused } from "../../core/errors.ts";
import { laterBy } from "../../core/time/period.ts";
import {
  claimIdempotencyKey,
  releaseIdempotencyKey,
  renewIdempotencyKey,
  saveIdempotentAnswer,
  type TakenKey,
} from "../../store/idempotency.ts";
import { processId } from "../../system/host.ts";
import type { Session } from "../session.ts";

const KEY_LIFE_MS = 24 * 3_600_000;
const HEARTBEAT_MS = 5000;
const CIPHER = "aes-256-gcm";
const LOOK_FIRST = "Look at what it did. To do it again, send a new key.";

export interface KeyedRequest {
  bearer: string;
  key: string;
  /** Everything that was asked for. */
  request: unknown;
}

/** The store alone does not give an answer away, since it holds neither the token nor the key. */
function seal(text: string, secret: Buffer): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, secret, nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, cipher.getAuthTag(), body].map((part) => part.toString("base64")).join(".");
}

function unseal(sealed: string, secret: Buffer): string {
  const [nonce = "", tag = "", body = ""] = sealed.split(".");
  const decipher = createDecipheriv(CIPHER, secret, Buffer.from(nonce, "base64"));
  decipher.setAuthTag(Buffer.from(tag, "base64"));
  return Buffer.concat([decipher.update(body, "base64"), decipher.final()]).toString();
}

function inKeyOrder(_: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function requireStoredAnswer(first: TakenKey, request_hash: string): string {
  if (first.request_hash !== request_hash)
    throw refused("key_reused", "Idempotency-Key: it was used for a different request.", "Send a new key.");
  if (first.isAbandoned)
    throw refused("outcome_unknown", "Idempotency-Key: the server stopped during that request.", LOOK_FIRST);
  if (first.holder)
    throw refused("key_in_flight", "Idempotency-Key: that request is still under way.", "Send it again in a moment.");
  if (first.answer) return first.answer;
  throw refused("already_done", "Idempotency-Key: that request was done, and its answer has been erased.", LOOK_FIRST);
}

/** Runs a write once for each token and key. One that fails gives its key back, so that it can be tried again. */
export async function idempotently(
  session: Session,
  { bearer, key, request }: KeyedRequest,
  write: () => Promise<unknown>,
): Promise<{ result: unknown; replayed: boolean }> {
  const { store } = await session.project();
  const derive = (...parts: unknown[]): Buffer =>
    createHmac("sha256", bearer)
      .update(JSON.stringify([key, ...parts], inKeyOrder))
      .digest();
  const key_hash = derive("key").toString("hex");
  const request_hash = derive("request", request).toString("hex");
  const now = store.now();
  const row = { key_hash, request_hash, holder: processId(), answer: "", expires_at: laterBy(now, KEY_LIFE_MS) };
  const first = await store.transaction((tx) => claimIdempotencyKey(tx, row, now));
  if (first)
    return { result: JSON.parse(unseal(requireStoredAnswer(first, request_hash), derive("answer"))), replayed: true };

  // A renewal that fails is made up for by the next one.
  const heartbeat = setInterval(() => renewIdempotencyKey(store.db, key_hash).catch(() => {}), HEARTBEAT_MS);
  const result = await write()
    .finally(() => clearInterval(heartbeat))
    .catch(async (error: unknown) => {
      await releaseIdempotencyKey(store.db, key_hash);
      throw error;
    });
  await store.transaction((tx) =>
    saveIdempotentAnswer(tx, key_hash, seal(JSON.stringify(result ?? null), derive("answer"))),
  );
  return { result, replayed: false };
}
