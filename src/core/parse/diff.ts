// The parser of unified diffs. It is not parse-diff, which leaves git's quoting in every non-ASCII path, misreads a
// renamed path such as "plan b/new.txt", does not say that a file is binary, and needs the whole diff in memory.
const FILE_HEADER = "diff --git ";
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const HEADER = /^((?:new file|deleted file|new) mode|(?:rename|copy) (?:from|to)|index|Binary files|GIT binary) (.*)/s;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** The lines from `from` up to `to`, which is left out. The first line is 1. */
export interface Span {
  from: number;
  to: number;
}

export interface Hunk {
  removed: Span;
  added: Span;
}

/** A line of the file, with its number in each version that has it. */
export interface FileLine {
  kind: "same" | "added" | "removed";
  text: string;
  before?: number;
  after?: number;
}

/** What one line of a diff says. */
export type DiffEntry =
  /** The start of a file's changes. A later header `rename to`, `copy to` or `+++` overrides the path. */
  | { kind: "file"; path: string }
  /** `rename to a.js` has the key "rename to" and the value "a.js". Both are empty for a header of no interest. */
  | { kind: "header"; key: string; value: string }
  /** `heading` is the enclosing function, as git guesses it. */
  | ({ kind: "hunk"; text: string; heading: string } & Hunk)
  | FileLine
  /** Anything else, such as "\ No newline at end of file". */
  | { kind: "note"; text: string };

/** Reads a diff line by line. A hunk ends when its counts are used up, so a changed line cannot pose as a header. */
export class DiffReader {
  #isInGitHeaders = false;
  /** The lines that the current hunk has yet to show. */
  #left: Hunk = { removed: toSpan("0", "0"), added: toSpan("0", "0") };

  read(line: string): DiffEntry {
    const { removed, added } = this.#left;
    if ((removed.from < removed.to || added.from < added.to) && /^([ +-]|$)/.test(line)) {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "added", text, after: added.from++ };
      if (line[0] === "-") return { kind: "removed", text, before: removed.from++ };
      return { kind: "same", text, before: removed.from++, after: added.from++ };
    }
    if (line.startsWith(FILE_HEADER)) {
      this.#isInGitHeaders = true;
      [removed.to, added.to] = [0, 0];
      // Unless a rename or a copy follows, the line has the same path twice. That tells where a path with spaces ends.
      const paths = line.slice(FILE_HEADER.length);
      return { kind: "file", path: parsePath(paths.slice((paths.length + 1) / 2)) };
    }
    const hunk = HUNK_HEADER.exec(line);
    return hunk ? this.#startHunk(hunk, line) : this.#readHeader(line);
  }

  #startHunk([, oldStart, oldCount, newStart, newCount, heading = ""]: RegExpExecArray, text: string): DiffEntry {
    const hunk = { removed: toSpan(oldStart, oldCount), added: toSpan(newStart, newCount) };
    this.#left = { removed: { ...hunk.removed }, added: { ...hunk.added } };
    this.#isInGitHeaders = false;
    return { kind: "hunk", text, heading, ...hunk };
  }

  #readHeader(line: string): DiffEntry {
    if (/^\+{3} (?!\/dev\/null)/.test(line)) return { kind: "header", key: "+++", value: parsePath(line.slice(4)) };
    if (this.#isInGitHeaders || line.startsWith("+++ ")) {
      const [, key = "", value = ""] = HEADER.exec(line) ?? [];
      return { kind: "header", key, value: /^(rename|copy)/.test(key) ? unquote(value) : value };
    }
    return line.startsWith("--- ") ? { kind: "file", path: parsePath(line.slice(4)) } : { kind: "note", text: line };
  }
}

export function parseDiff(diff: string): DiffEntry[] {
  const reader = new DiffReader();
  const lines = diff === "" ? [] : diff.replace(/\n$/, "").split("\n");
  return lines.map((line) => reader.read(line));
}

function toSpan(start = "0", count = "1"): Span {
  // For an empty span, git gives the number of the line before it.
  const from = Number(start) + Number(count === "0");
  return { from, to: from + Number(count) };
}

/** Drops the `a/` or `b/`, and the tab and timestamp that may follow the path. */
function parsePath(written: string): string {
  return unquote(written.replace(/\t.*/s, "")).replace(/^[ab]\//, "");
}

/** Undoes git's quoting, in which `"caf\303\251"` is `café`. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/(?:\\[0-7]{3})+|\\(.)/g, (escaped, letter?: string) => {
    if (letter) return ESCAPES[letter] ?? letter;
    const bytes = Uint8Array.from(escaped.slice(1).split("\\"), (octal) => Number.parseInt(octal, 8));
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  });
}
