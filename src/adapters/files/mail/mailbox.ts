import { stat } from "node:fs/promises";
import { hasKnownColumns } from "../csv-header.ts";
import { MAX_MAIL_BYTES } from "../limits.ts";
import { decodeText, readBytes } from "../text-file.ts";

/** "From ada@example.com Thu Dec 10 09:00:00 2026", which starts each message of an mbox. */
const ENVELOPE = /^From .{0,300}?\s((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{5,13} \d\d?:\d\d[ :\w+-]{0,30})$/;
const UNDATED_ENVELOPE = /^From (?:[^\s@]+@\S+|-|MAILER-DAEMON) *$/;
/** git starts every patch with an envelope of this date, and people paste patches into their mail. */
const PATCH_DATE = "Mon Sep 17 00:00:00 2001";
const HEADER = /^[\w.-]+:/;
const ESCAPED_FROM = /^>+From /;

export interface MailFile {
  path: string;
  /** Otherwise it is one message, as in an `.eml` file. */
  isMbox: boolean;
  isUtf16: boolean;
}

export interface RawMessage {
  line: number;
  /** One character for each byte, since each message has its own charset. Undefined if it is over the limit. */
  bytes: string | undefined;
  envelopeDate: string | undefined;
}

/** Undefined unless the file starts as mail does. Why a file cannot be read is left for its next reader to say. */
export async function openMailFile(path: string): Promise<MailFile | undefined> {
  let head: Buffer = Buffer.alloc(0);
  try {
    if (!(await stat(path)).isFile()) return undefined;
    for await (head of readBytes(path)) break;
  } catch {
    return undefined;
  }
  const mark = head.toString("hex", 0, 2);
  const isUtf16 = mark === "fffe" || mark === "feff";
  const text = new TextDecoder(isUtf16 ? (mark === "fffe" ? "utf-16le" : "utf-16be") : "utf-8").decode(head);
  const lines = text.trimStart().split(/\r\n?|\n/, 2000);
  const [first = "", second = ""] = lines;
  const isTable = hasKnownColumns(lines.join("\n"));
  const isMbox = ENVELOPE.test(first)
    ? HEADER.test(second) || !isTable
    : first.startsWith("From ") && startsWithHeaders(lines.slice(1), isTable && !UNDATED_ENVELOPE.test(first));
  return isMbox || startsWithHeaders(lines, isTable) ? { path, isMbox, isUtf16 } : undefined;
}

function startsWithHeaders(lines: string[], isTable: boolean): boolean {
  const end = lines.findIndex((line) => !HEADER.test(line) && !/^[ \t]/.test(line));
  const headers = end < 0 ? lines : lines.slice(0, end);
  const has = (name: RegExp): boolean => headers.some((line) => name.test(line));
  // The title rows of a table may also say "From:" and "Subject:", but only a mail program writes these.
  const isFromProgram = has(/^(message-id|received|mime-version):/i);
  return has(/^from:/i) && (isFromProgram || (!isTable && has(/^(subject:|from:.*@)/i)));
}

/** Holds one message at a time. */
export async function* splitMessages(file: MailFile): AsyncGenerator<RawMessage> {
  let start: Omit<RawMessage, "bytes"> | undefined;
  let held: string[] = [];
  let size = 0;
  let line = 0;
  let previous = "";
  const bytes = (): string | undefined => (size > MAX_MAIL_BYTES ? undefined : held.join("\n"));
  for await (const lines of readLines(file)) {
    for (const text of lines) {
      line++;
      if (file.isMbox && text.startsWith("From ") && (!start || startsMessage(text, previous))) {
        if (start) yield { ...start, bytes: bytes() };
        start = { line, envelopeDate: ENVELOPE.exec(text)?.[1] };
        held = [];
        size = 0;
      } else if (size > 0 || text.trim() !== "") {
        start ??= { line, envelopeDate: undefined };
        size += text.length + 1;
        if (size <= MAX_MAIL_BYTES) held.push(file.isMbox && ESCAPED_FROM.test(text) ? text.slice(1) : text);
      }
      previous = text;
    }
  }
  if (start) yield { ...start, bytes: bytes() };
}

/** Not every program escapes a line of the body that starts with "From ", so that word alone is not enough. */
function startsMessage(line: string, previous: string): boolean {
  return ENVELOPE.test(line) ? !line.endsWith(PATCH_DATE) : previous === "" && UNDATED_ENVELOPE.test(line);
}

async function* readLines({ path, isUtf16 }: MailFile): AsyncGenerator<string[]> {
  let rest: string | undefined;
  for await (const piece of decodeText(readBytes(path), isUtf16 ? "utf-16" : "binary")) {
    const bytes = isUtf16 ? Buffer.from(piece).toString("latin1") : piece;
    const [first = "", ...others] = (rest === undefined ? bytes.replace(/^\xef\xbb\xbf/, "") : bytes).split("\n");
    rest ??= "";
    const lines = [rest.length > MAX_MAIL_BYTES ? rest : rest + first, ...others];
    rest = lines.pop();
    yield lines;
  }
  if (rest) yield [rest];
}
