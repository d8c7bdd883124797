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
}

const BYTE_ORDER_MARKS = { fffe0000: "utf-32le", "0000feff": "utf-32be", fffe: "utf-16le", feff: "utf-16be" };

const BINARY_HINTS = {
  "504b0304": "Save a spreadsheet as CSV, or unpack an archive, and import the result.",
  d0cf11e0: "Save the spreadsheet as CSV and import that.",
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
    return { path, name, encoding: await detectEncoding(path, name) };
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

async function* decode({ path, encoding }: TextFile): AsyncGenerator<string> {
  const { default: iconv } = await import("iconv-lite");
  const decoder = iconv.getDecoder(encoding);
  for await (const bytes of readBytes(path)) yield decoder.write(bytes);
  yield decoder.end() ?? "";
}

function readBytes(path: string): AsyncIterable<Buffer> {
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

async function detectEncoding(path: string, name: string): Promise<string> {
  for await (const bytes of readBytes(path)) {
    const head = bytes.subarray(0, 4096);
    const wide = byPrefix(BYTE_ORDER_MARKS, head) ?? unmarkedUtf16(head);
    if (wide) return wide;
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
async function narrowEncoding(path: string): Promise<string> {
  const foreign: Buffer[] = [];
  let foreignBytes = 0;
  let utf8Bytes = 0;
  for await (const bytes of wholeCharacters(path)) {
    if (isAscii(bytes)) continue;
    if (isUtf8(bytes)) {
      utf8Bytes += bytes.length;
      continue;
    }
    for (const line of bytes.toString("latin1").split(/[\r\n]/)) {
      const lineBytes = Buffer.from(`${line}\n`, "latin1");
      if (isAscii(lineBytes)) continue;
      if (isUtf8(lineBytes)) utf8Bytes += lineBytes.length;
      else foreignBytes += foreign[foreign.push(lineBytes) - 1]?.length ?? 0;
    }
    if (foreignBytes > SAMPLE_BYTES) break;
  }
  return foreignBytes <= utf8Bytes ? "utf-8" : guessLegacyEncoding(Buffer.concat(foreign));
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
