import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { decodeText, readBytes } from "../files/text-file.ts";

const UNPACKED_CHUNK_BYTES = 256 * 1024;

type Bytes = AsyncIterable<Buffer>;

/** A file's text in pieces, unpacked if it is gzipped. It is read once, so a pipe will do. */
export async function* readContent(path: string): AsyncGenerator<string> {
  const [head, bytes] = await peek(readBytes(path));
  const isGzipped = head[0] === 0x1f && head[1] === 0x8b;
  // An error in the pipeline also reaches whoever reads its end.
  const [start, plain] = isGzipped
    ? await peek(pipeline(Readable.from(bytes), createGunzip({ chunkSize: UNPACKED_CHUNK_BYTES }), () => {}))
    : [head, bytes];
  yield* decodeText(plain, chooseUnicodeEncoding(start));
}

async function peek(source: Bytes): Promise<[Buffer, Bytes]> {
  const iterator = source[Symbol.asyncIterator]();
  const first = await iterator.next();
  async function* whole(): Bytes {
    if (first.done) return;
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [first.done ? Buffer.alloc(0) : first.value, whole()];
}

/**
 * Only ASCII is kept of traffic, so any encoding but UTF-16 can be read as UTF-8. The detector that `import` uses is
 * no help here: it calls a log that starts with zero bytes binary, as one does that was truncated while open.
 */
function chooseUnicodeEncoding([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}
