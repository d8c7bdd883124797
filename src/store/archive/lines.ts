import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { LOOKS_LIKE_ARCHIVE } from "./format.ts";

const NEWLINE = 10;
const HEAD_BYTES = 4096;
const LONGEST_LINE = 256 * 1024 * 1024;

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0).finally(() => handle.close());
  const raw = createReadStream(file);
  // An error of either stream reaches the reader of the last.
  yield* buffer.readUInt16BE() === 0x1f8b ? pipeline(raw, createGunzip(), () => {}) : raw;
}

/** Whether a file claims to be a backup or an export, sound or not. */
export async function isArchive(file: string): Promise<boolean> {
  try {
    if (!(await stat(file)).isFile()) return false;
    // An editor may have saved it as UTF-16.
    for await (const head of bytesOf(file))
      return LOOKS_LIKE_ARCHIVE.test(head.toString("latin1", 0, HEAD_BYTES).replaceAll("\0", ""));
    return false;
  } catch {
    return false;
  }
}

/** The lines of a plain or gzipped file, each with its newline if it has one. */
export async function* linesOf(file: string): AsyncGenerator<Buffer> {
  const parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of bytesOf(file)) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, from) + 1;
      const part = chunk.subarray(from, end || chunk.length);
      parts.push(part);
      from += part.length;
      length += part.length;
      if (length > LONGEST_LINE) throw new Error("a line is over the limit of 256 MB");
      if (end === 0) break;
      yield Buffer.concat(parts.splice(0));
      length = 0;
    }
  }
  if (length > 0) yield Buffer.concat(parts);
}
