import type { DiffEntry, FileLine, Hunk } from "../../../core/parse/diff.ts";
import { type FileRole, fileRole } from "../../../verify/file-role.ts";

/** What a line can be: a conflict marker, a Markdown code fence, or a test that is declared, focused or skipped. */
type Sign = "conflictStart" | "conflictEnd" | "fence" | "test" | "focus" | "skip";

const NO_BEHAVIOUR =
  /^(?:\/\/|\/\*|\*(?:$|[ /])|#(?:$|[ #])|-- |[\s()[\]{};,]*$|end$|import |from \S+ import |use [\w:]+.*;$)/;
const TEST =
  /^(?:[xf]?(?:it|test|specify)(?:\.\w+)*(?:\(\s*| )["'`]|(?:it|test)\.each\b|(?:async )?def test|func (?:Test|test)|(?:public )?function test|#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b|TEST(?:_[FP]|_CASE)?\(|@test )/;
const FOCUS =
  /^(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.only[.(]|(?:fit|fdescribe|fcontext|FIt|FDescribe)[( ]["'`])/;
const SKIP =
  /^(?:(?:it|test|describe|context|suite)\.skip(?:\(\s*["'`]|\.each)|x(?:it|test|describe|context)[( ]["'`]|@(?:pytest\.mark|unittest)\.skip(?:\(|$)|#\[ignore\b|@(?:Disabled|Ignore)(?:\(|$)|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b|TEST(?:_F)?\(\w+, DISABLED_)/;
/** Only at one tab's depth. Any deeper, a Go test skips on a condition, which is no mistake. */
const GO_SKIP = /^\tt\.Skip(?:f|Now)?\(/;
const INLINE_TEST =
  /^(?:#\[(?:cfg\(test\)|(?:\w+::)?(?:rs)?test\b)|\/\/[/!] assert|>>> \w|iex> |test "[^"]*" \{|unittest\s*\{|if \(import\.meta\.vitest)/;
/** The heading that git gives a hunk which lies among a source file's own tests. */
const INLINE_TEST_BLOCK =
  /^(?:(?:pub(?:\(\w+\))? )?mod \w*tests?\b|(?:async )?fn test_|test "|if \(import\.meta\.vitest)/;

/** What a review needs to know of one file's patch, gathered line by line. The text itself is not kept. */
export class FileDiff {
  oldPath: string;
  path: string;
  role: FileRole;
  status: "added" | "deleted" | "modified" = "modified";
  /** Its lines are counted but not tracked one by one: it is binary, too large, or not product code. */
  isUntracked = false;
  hunks: Hunk[] = [];
  /** For each sign, the added lines that show it minus the removed ones. */
  readonly signs: Record<Sign, number> = { conflictStart: 0, conflictEnd: 0, fence: 0, test: 0, focus: 0, skip: 0 };
  readonly testLines = { added: 0, removed: 0 };
  /** The sum of the added lines' hashes minus that of the removed ones, so a patch and its exact revert sum to zero. */
  checksum = 0;

  readonly #removedCode = new Map<number, number>();
  readonly #addedCode = new Set<number>();
  #seed = 0;
  #blobs: string[] = [];
  #isInTests = false;

  constructor(path: string) {
    this.path = copy(path);
    this.oldPath = this.path;
    this.role = fileRole(this.path);
  }

  read(entry: DiffEntry): void {
    if (entry.kind === "header") this.#readHeader(entry.key, entry.value);
    else if (entry.kind === "hunk") this.#startHunk(entry, entry.heading);
    else if (entry.kind === "added" || entry.kind === "removed") this.#readLine(entry);
  }

  /** Frees what is kept for each line. */
  stopTracking(): void {
    this.isUntracked = true;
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

  #readHeader(key: string, value: string): void {
    if (key === "new file mode") this.status = "added";
    else if (key === "deleted file mode") this.status = "deleted";
    else if (key === "rename from") this.oldPath = copy(value);
    else if (key === "rename to") {
      this.path = copy(value);
      this.role = fileRole(this.path);
      this.checksum += hash(this.path) - hash(this.oldPath);
    } else if (key === "index") {
      this.#blobs = value.split(/\.\.| /).slice(0, 2);
      this.#seed = hash(this.path) + hash(this.oldPath);
    } else if (key === "Binary files") {
      const [before = "", after = ""] = this.#blobs;
      this.checksum += hash(after, this.#seed) - hash(before, this.#seed);
      this.stopTracking();
    }
  }

  #startHunk({ removed, added }: Hunk, heading: string): void {
    if (this.role !== "source") this.isUntracked = true;
    if (!this.isUntracked) this.hunks.push({ removed, added });
    this.#isInTests = this.role === "test" || (this.role === "source" && INLINE_TEST_BLOCK.test(heading));
  }

  #readLine({ kind, text: line, before: oldLine = 0 }: FileLine): void {
    const direction = kind === "added" ? 1 : -1;
    const text = line.trim();
    const code = hash(text, this.#seed);
    this.checksum += direction * code;
    if (line.startsWith("<<<<<<< ")) this.signs.conflictStart += direction;
    if (line.startsWith(">>>>>>> ")) this.signs.conflictEnd += direction;
    if (line.startsWith("```")) this.signs.fence += direction;
    if (this.role === "source" && !this.#isInTests) this.#isInTests = INLINE_TEST.test(text);
    if (this.#isInTests) {
      this.testLines[direction > 0 ? "added" : "removed"]++;
      if (TEST.test(text)) this.signs.test += direction;
      if (FOCUS.test(text)) this.signs.focus += direction;
      if (SKIP.test(text) || GO_SKIP.test(line)) this.signs.skip += direction;
    } else if (this.role === "source" && !this.isUntracked && !NO_BEHAVIOUR.test(text)) {
      if (direction > 0) this.#addedCode.add(code);
      else this.#removedCode.set(oldLine, code);
    }
  }
}

/** A slice of git's output would keep the whole chunk that it came from in memory. */
function copy(text: string): string {
  return Buffer.from(text).toString();
}

/** A quick hash of 32 bits, seeded so that the same line differs between files. */
function hash(text: string, seed = 0): number {
  let value = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return value ^ (value >>> 13);
}
