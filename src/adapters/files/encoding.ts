import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { codeOf, type HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { guessLegacyEncoding } from "./legacy-encoding.ts";

const CHUNK_BYTES = 256 * 1024;
const SAMPLE_BYTES = 64 * 1024;

export interface TextFile {
  path: string;
  /** The path as the user typed it. */
  name: string;
  encoding: string;
  /** Whether lines of UTF-8 stand among those in `encoding`, as when two files were joined. */
  mixed: boolean;
}

type Encoding = Pick<TextFile, "encoding" | "mixed">;

const BYTE_ORDER_MARKS = { fffe0000: "utf-32le", "0000feff": "utf-32be", fffe: "utf-16le", feff: "utf-16be" };

const BINARY_HINTS = {
  d0cf11e0: "Save the spreadsheet as xlsx or CSV, without a password, and import that.",
  "1f8b": "Unpack it with gunzip and import the result.",
  "255044462d": "A PDF cannot be imported. Export the feedback as JSON, JSON Lines or CSV.",
};

/** Checks that the path is a text file, and finds its encoding. */
export async function openTextFile(path: string, name: string): Promise<TextFile> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) throw invalid("file_unreadable", `${name} is a folder`, "Name the files inside it.");
    if (!stats.isFile()) {
      throw invalid("file_unreadable", `${name} is not a regular file`, "Save its content to a file and import that.");
    }
    return { path, name, ...(await detectEncoding(path, name)) };
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? unreadable(name, error) : error;
  }
}

/** The file's text in pieces, without a byte order mark, and with every line ending as `\n`. */
export async function* readText(file: TextFile): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const piece of decode(file)) {
    if (piece === "") continue;
    const text: string = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    afterReturn = piece.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}

async function* decode({ path, encoding, mixed }: TextFile): AsyncGenerator<string> {
  const { default: iconv } = await import("iconv-lite");
  if (mixed) {
    for await (const bytes of wholeCharacters(path)) {
      const lines = isUtf8(bytes) ? [bytes] : linesOf(bytes);
      yield lines.map((line) => iconv.decode(line, isMostlyUtf8(line) ? "utf-8" : encoding)).join("");
    }
    return;
  }
  const decoder = iconv.getDecoder(encoding);
  for await (const bytes of readBytes(path)) yield decoder.write(bytes);
  yield decoder.end() ?? "";
}

function readBytes(path: string): AsyncIterable<Buffer> {
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

async function detectEncoding(path: string, name: string): Promise<Encoding> {
  for await (const bytes of readBytes(path)) {
    const head = bytes.subarray(0, 4096);
    const wide = byPrefix(BYTE_ORDER_MARKS, head) ?? unmarkedUtf16(head);
    if (wide) return { encoding: wide, mixed: false };
    const hint = byPrefix(BINARY_HINTS, head);
    if (hint || head.filter(isControl).length > Math.max(2, head.length / 16)) {
      throw invalid("file_not_text", `${name} is not a text file`, hint ?? "Export it as JSON, JSON Lines or CSV.");
    }
    break;
  }
  return narrowEncoding(path);
}

function byPrefix(table: Record<string, string>, head: Buffer): string | undefined {
  const hex = head.toString("hex", 0, 8);
  return Object.entries(table).find(([prefix]) => hex.startsWith(prefix))?.[1];
}

function isControl(byte: number): boolean {
  return byte < 9 || (byte > 13 && byte < 27);
}

/** In UTF-16, keys and separators are ASCII, which puts a zero byte on the same side of each pair. */
function unmarkedUtf16(head: Buffer): string | undefined {
  const isText = (unit: number): boolean => unit < 127 && !isControl(unit);
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < head.length; at += 2) {
    if (head.readUInt16LE(at) < 9) return undefined;
    if (isText(head.readUInt16LE(at))) little++;
    if (isText(head.readUInt16BE(at))) big++;
  }
  if (Math.max(little, big) < 4) return undefined;
  return little > big ? "utf-16le" : "utf-16be";
}

/** Looks at the whole file, because its first accented letter may come after a million plain rows. */
async function narrowEncoding(path: string): Promise<Encoding> {
  const foreign: Buffer[] = [];
  let foreignBytes = 0;
  let utf8Bytes = 0;
  for await (const bytes of wholeCharacters(path)) {
    for (const part of isUtf8(bytes) ? [bytes] : linesOf(bytes)) {
      if (isAscii(part)) continue;
      if (isUtf8(part)) utf8Bytes += part.length;
      else {
        foreign.push(part);
        foreignBytes += part.length;
      }
    }
    if (foreignBytes > SAMPLE_BYTES) break;
  }
  if (foreignBytes === 0) return { encoding: "utf-8", mixed: false };
  // A short line in a two-byte encoding can be valid UTF-8 by chance, so a few such lines prove nothing.
  const mixed = utf8Bytes * 4 > foreignBytes || foreign.every(isMostlyUtf8);
  return { encoding: await guessLegacyEncoding(Buffer.concat(foreign)), mixed };
}

function linesOf(bytes: Buffer): Buffer[] {
  return bytes
    .toString("latin1")
    .split(/(?<=[\r\n])/)
    .map((line) => Buffer.from(line, "latin1"));
}

/** True also of UTF-8 in which a character was cut in half. */
function isMostlyUtf8(line: Buffer): boolean {
  const text = line.toString();
  const countOf = (pattern: RegExp): number => text.length - text.replace(pattern, "").length;
  return countOf(/\ufffd/g) * 5 <= countOf(/[\x80-\uffff]/g);
}

/** The file's bytes, cut so that no UTF-8 sequence spans two pieces. */
async function* wholeCharacters(path: string): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of readBytes(path)) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const lastAscii = bytes.findLastIndex((byte) => byte < 0x30);
    const end = lastAscii >= 0 ? lastAscii + 1 : bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
    const cut = end > 0 ? end : bytes.length;
    rest = bytes.subarray(cut);
    yield bytes.subarray(0, cut);
  }
  yield rest;
}

function unreadable(name: string, error: Error): HearsayError {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR"
    ? invalid("file_not_found", `${name} does not exist`, "Check the path.", { cause: error })
    : invalid("file_unreadable", `${name} cannot be read: ${messageOf(error)}`, "Check its permissions.", {
        cause: error,
      });
}
