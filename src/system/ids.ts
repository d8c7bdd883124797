import { createHash, randomBytes } from "node:crypto";

// Crockford's base 32: no letters that read as digits.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

function toBase32(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) text += ALPHABET[byte % ALPHABET.length];
  return text;
}

/** A random id that is short enough to type, such as `t-4k9x2m7q0b`. */
export function newId(prefix: string): string {
  return `${prefix}-${toBase32(randomBytes(10))}`;
}

/** An id that is the same wherever and whenever the same parts are given. */
export function stableId(prefix: string, parts: readonly string[], length = 14): string {
  return `${prefix}-${toBase32(createHash("sha256").update(JSON.stringify(parts)).digest().subarray(0, length))}`;
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}
