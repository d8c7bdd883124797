import { hasBehaviour, hash, isInlineTestBlock, markIn, type Sign, startsInlineTest, testSignsIn } from "./lines.ts";
import { type Role, roleOf } from "./roles.ts";
import { decode } from "./split.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Lines `from` up to `to`, which is left out. The first line is 1. */
export interface Span {
  from: number;
  to: number;
}

export interface Hunk {
  removed: Span;
  added: Span;
}

/** What a review needs to know of one file's patch, gathered line by line. The text itself is not kept. */
export class FileDiff {
  oldPath: string;
  path: string;
  role: Role;
  status: "added" | "deleted" | "modified" = "modified";
  /** Its lines are not followed: it is binary, too large, or not product code. */
  isOpaque = false;
  hunks: Hunk[] = [];
  /** How many more lines show each sign than before. */
  readonly signs: Record<Sign, number> = { conflictStart: 0, conflictEnd: 0, fence: 0, test: 0, focus: 0, skip: 0 };
  readonly testLines = { added: 0, removed: 0 };
  /** The hashes of added lines less those of removed ones, so a patch and its inverse add up to nothing. */
  balance = 0;

  readonly #removedCode = new Map<number, number>();
  readonly #addedCode = new Set<number>();
  #seed = 0;
  #blobs: string[] = [];
  #oldLine = 0;
  #isInBody = false;
  #isInTests = false;

  /** `header` is what follows `diff --git`. Unless a rename follows, it has the same path twice. */
  constructor(header: string) {
    this.path = unquote(header.slice(0, (header.length - 1) / 2)).slice("a/".length);
    this.oldPath = this.path;
    this.role = roleOf(this.path);
  }

  read(line: string): void {
    if (line.startsWith("@@")) this.#startHunk(line);
    else if (!this.#isInBody) this.#readHeader(line);
    else if (line.startsWith("+")) this.#readLine(line.slice(1), 1);
    else if (line.startsWith("-")) this.#readLine(line.slice(1), -1);
  }

  /** Frees what is kept for each line. */
  stopFollowing(): void {
    this.isOpaque = true;
    this.hunks = [];
    this.#removedCode.clear();
    this.#addedCode.clear();
  }

  /** The old numbers of the lines of product code that are gone, and not just moved or indented. */
  rewrittenLines(): number[] {
    return [...this.#removedCode].flatMap(([line, code]) => (this.#addedCode.has(code) ? [] : line));
  }

  changesBehaviour(): boolean {
    return this.#addedCode.size + this.#removedCode.size > 0;
  }

  #readHeader(line: string): void {
    if (line.startsWith("new file")) this.status = "added";
    else if (line.startsWith("deleted file")) this.status = "deleted";
    else if (line.startsWith("rename from ")) this.oldPath = unquote(line.slice("rename from ".length));
    else if (line.startsWith("rename to ")) {
      this.path = unquote(line.slice("rename to ".length));
      this.role = roleOf(this.path);
      this.balance += hash(this.path) - hash(this.oldPath);
    } else if (line.startsWith("index ")) {
      this.#blobs = line.split(/\.\.| /).slice(1, 3);
      this.#seed = hash(this.path) + hash(this.oldPath);
    } else if (line.startsWith("Binary files ")) {
      const [before = "", after = ""] = this.#blobs;
      this.balance += hash(after, this.#seed) - hash(before, this.#seed);
      this.stopFollowing();
    }
  }

  #startHunk(line: string): void {
    const [, oldStart, oldCount, newStart, newCount, heading = ""] = HUNK_HEADER.exec(line) ?? [];
    const removed = span(oldStart, oldCount);
    if (this.role !== "source") this.isOpaque = true;
    if (!this.isOpaque) this.hunks.push({ removed, added: span(newStart, newCount) });
    this.#oldLine = removed.from;
    this.#isInBody = true;
    this.#isInTests = this.role === "test" || (this.role === "source" && isInlineTestBlock(heading));
  }

  #readLine(line: string, direction: 1 | -1): void {
    const text = line.trim();
    const code = hash(text, this.#seed);
    const oldLine = direction < 0 ? this.#oldLine++ : 0;
    this.balance += direction * code;
    const mark = markIn(line);
    if (mark) this.signs[mark] += direction;
    if (this.role === "source" && !this.#isInTests) this.#isInTests = startsInlineTest(text);
    if (this.#isInTests) {
      this.testLines[direction > 0 ? "added" : "removed"]++;
      for (const sign of testSignsIn(line, text)) this.signs[sign] += direction;
    } else if (this.role === "source" && !this.isOpaque && hasBehaviour(text)) {
      if (direction > 0) this.#addedCode.add(code);
      else this.#removedCode.set(oldLine, code);
    }
  }
}

function span(start = "0", count = "1"): Span {
  // An empty span is named after the line that it follows.
  const from = Number(start) + Number(count === "0");
  return { from, to: from + Number(count) };
}

function unquote(path: string): string {
  if (!path.startsWith('"')) return decode(path);
  const unescaped = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return decode(path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped));
}
