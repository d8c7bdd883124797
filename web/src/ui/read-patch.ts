export interface DiffLine {
  /** A `note` is no line of the file: the start of a hunk, or a missing newline. */
  kind: "same" | "added" | "removed" | "note";
  text: string;
  before?: number;
  after?: number;
}

export interface DiffFile {
  path: string;
  /** What the headers say, such as "New file". */
  notes: string[];
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const NOTES: ReadonlyArray<[RegExp, string]> = [
  [/^new file mode 120000$/, "New symbolic link"],
  [/^new file mode 100755$/, "New executable"],
  [/^new file mode.*/, "New file"],
  [/^deleted file mode.*/, "Deleted"],
  [/^new mode (\d+)$/, "Mode $1"],
  [/^rename from (.*)/, "Was $1"],
  [/^copy from (.*)/, "Copy of $1"],
  [/^(Binary files|GIT binary patch).*/, "Binary"],
];

function pathIn(header: string): string {
  return header.replace(/\t.*/, "").replace(/^("?)[ab]\//, "$1");
}

/** A unified diff, by file. Hunks are read by their counts, so a changed line cannot pose as a header. */
export function readPatch(patch: string): DiffFile[] {
  const files: DiffFile[] = [];
  let [before, after, oldLeft, newLeft] = [0, 0, 0, 0];
  let awaitsNames = false;
  function begin(path: string): DiffFile {
    const file = { path, notes: [], lines: [] };
    files.push(file);
    return file;
  }
  for (const line of patch.replace(/\n$/, "").split("\n")) {
    const [file, text, hunk] = [files.at(-1), line.slice(1), HUNK.exec(line)];
    if (file && oldLeft + newLeft > 0 && /^([ +-]|$)/.test(line)) {
      const kind = line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "same";
      const [isOld, isNew] = [kind !== "added", kind !== "removed"];
      file.lines.push({ kind, text, before: isOld ? before++ : undefined, after: isNew ? after++ : undefined });
      oldLeft -= Number(isOld);
      newLeft -= Number(isNew);
    } else if (line.startsWith("diff --git ")) {
      begin(pathIn(/ ("?b\/.*)$/.exec(line)?.[1] ?? line));
      [awaitsNames, oldLeft, newLeft] = [true, 0, 0];
    } else if (line.startsWith("--- ")) {
      if (!awaitsNames) begin(pathIn(line.slice(4)));
      awaitsNames = false;
    } else if (file && line.startsWith("+++ ")) {
      if (!line.startsWith("+++ /dev/null")) file.path = pathIn(line.slice(4));
    } else if (hunk) {
      [before, oldLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1)];
      [after, newLeft] = [Number(hunk[3]), Number(hunk[4] ?? 1)];
      (file ?? begin("")).lines.push({ kind: "note", text: line });
    } else if (file && awaitsNames) {
      const note = NOTES.find(([pattern]) => pattern.test(line));
      if (note) file.notes.push(line.replace(...note));
    } else if (line !== "") (file ?? begin("")).lines.push({ kind: "note", text: line });
  }
  return files;
}
