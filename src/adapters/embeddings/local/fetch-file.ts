import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { EmbedderSurroundings } from "../../../core/ports/embedder.ts";
import { fetchWithProxy } from "../../../system/proxy/clients.ts";

const MOST_BYTES = 2e9;
const SILENCE_MS = 120_000;
const MOST_REDIRECTS = 5;
const SHA_256 = /^[0-9a-f]{64}$/;

/** Downloads one file of the hub, from where an earlier try stopped. False when the hub has no such file. */
export async function fetchFile(url: string, file: string, surroundings: EmbedderSurroundings): Promise<boolean> {
  const name = basename(file);
  const part = `${file}.part`;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`${name} stopped arriving`)), SILENCE_MS);
  const signal = AbortSignal.any([surroundings.signal, silence.signal]);
  try {
    const kept = (await stat(part).catch(() => undefined))?.size ?? 0;
    let { response, checksum } = await followRedirects(url, kept, surroundings.env, signal);
    // Without a checksum, nothing would show that the two parts belong together.
    if (response.status === 416 || (response.status === 206 && !checksum)) {
      await response.body?.cancel();
      ({ response, checksum } = await followRedirects(url, 0, surroundings.env, signal));
    }
    if (!response.ok) await response.body?.cancel();
    if (response.status === 404) return false;
    if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status} for ${name}`);

    let done = response.status === 206 ? kept : 0;
    const total = done + Number(response.headers.get("content-length"));
    const handle = await open(part, done > 0 ? "a" : "w");
    try {
      for await (const chunk of response.body ?? []) {
        done += chunk.length;
        if (Math.max(done, total) > MOST_BYTES) throw new Error(`${name} is over the limit of 2 GB`);
        await handle.appendFile(chunk);
        timer.refresh();
        const [sofar, whole] = [done, Math.max(done, total)].map((bytes) => Math.round(bytes / 1e6));
        surroundings.progress({ message: `Downloading ${name} (MB)`, done: sofar, total: whole });
      }
    } finally {
      await handle.close();
    }
    if (checksum && checksum !== (await sha256(part))) {
      await rm(part);
      throw new Error(`${name} does not match its checksum`);
    }
    await rename(part, file);
    return true;
  } finally {
    clearTimeout(timer);
  }
}

/** The hub names a large file's SHA-256 and then redirects to its storage, which must not get the token. */
async function followRedirects(
  url: string,
  from: number,
  { HF_TOKEN }: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<{ response: Response; checksum: string | undefined }> {
  // The error for a bad header would quote it.
  const token = HF_TOKEN?.trim().match(/^[!-~]+$/)?.[0];
  let checksum: string | undefined;
  for (let next = new URL(url), redirects = 0; ; redirects++) {
    const isHub = next.origin === new URL(url).origin;
    const headers = {
      "user-agent": "hearsay",
      "accept-encoding": "identity",
      ...(from > 0 && { range: `bytes=${from}-` }),
      ...(token && isHub && { authorization: `Bearer ${token}` }),
    };
    const response = await fetchWithProxy(next, { headers, signal });
    const tag = (response.headers.get("x-linked-etag") ?? response.headers.get("etag"))?.replaceAll('"', "");
    if (isHub && tag && SHA_256.test(tag)) checksum ??= tag;
    const location = response.headers.get("location");
    if (response.ok || !location || redirects === MOST_REDIRECTS) return { response, checksum };
    await response.body?.cancel();
    next = new URL(location, next);
  }
}

async function sha256(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}
