import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { digest, newId } from "./ids.ts";

const MAX_BYTES = 256 * 2 ** 20;
const CHECKSUM_BYTES = 32;
/** The size and age to assume for an entry that another process has just removed. */
const MISSING_ENTRY = { size: 0, mtimeMs: 0 };

/** A folder of Hearsay's in the user's cache, such as ~/.cache/hearsay/go-build. */
export function userCacheDir(name: string): string {
  const named = process.env.XDG_CACHE_HOME ?? "";
  return join(isAbsolute(named) ? named : join(homedir(), ".cache"), "hearsay", name);
}

/** Where proofs keep set-ups, and the test results of base commits. The sandbox hides it. */
export function proofCacheDir(): string {
  return userCacheDir("proofs");
}

/**
 * A cache on disk with one file per key, shared between processes. It only saves time, so nothing here throws: a
 * damaged entry is a miss, and an entry that cannot be written is dropped.
 */
export class Cache<Value> {
  readonly #dir: string;
  readonly #maxBytes: number;

  constructor(dir: string, maxBytes = MAX_BYTES) {
    this.#dir = dir;
    this.#maxBytes = maxBytes;
  }

  async get(key: unknown): Promise<Value | undefined> {
    const file = this.#fileFor(key);
    try {
      const entry = await readFile(file);
      const body = entry.subarray(CHECKSUM_BYTES);
      if (!checksum(body).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
      await utimes(file, new Date(), new Date());
      return deserialize(body);
    } catch {
      return undefined;
    }
  }

  async set(key: unknown, value: Value): Promise<void> {
    const partialFile = join(this.#dir, newId("draft"));
    try {
      const body = serialize(value);
      if (body.length > this.#maxBytes) return;
      await mkdir(this.#dir, { recursive: true, mode: 0o700 });
      await writeFile(partialFile, [checksum(body), body], { mode: 0o600 });
      await rename(partialFile, this.#fileFor(key));
      await this.#trim();
    } catch {
      await discard(partialFile);
    }
  }

  delete(key: unknown): Promise<void> {
    return discard(this.#fileFor(key));
  }

  #fileFor(key: unknown): string {
    return join(this.#dir, digest(key));
  }

  /** Removes the least recently used files, including those that a crash left half written, until the rest fits. */
  async #trim(): Promise<void> {
    const files = (await readdir(this.#dir)).map((name) => join(this.#dir, name));
    const entries = await Promise.all(
      files.map(async (file) => ({ file, ...(await stat(file).catch(() => MISSING_ENTRY)) })),
    );
    let total = 0;
    for (const { file, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += size;
      if (total > this.#maxBytes) await discard(file);
    }
  }
}

function checksum(bytes: Buffer): Buffer {
  return createHash("sha256").update(bytes).digest();
}

function discard(file: string): Promise<void> {
  return rm(file, { force: true }).catch(() => {});
}
