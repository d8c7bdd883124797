import { type FileLine, parseDiff } from "../../../src/core/parse/diff.ts";

export interface DiffLine extends Omit<FileLine, "kind"> {
  /** A `note` is no line of the file: the start of a hunk, or a missing newline. */
  kind: FileLine["kind"] | "note";
}

export interface DiffFile {
  path: string;
  /** What the headers say, such as "New file". */
  notes: string[];
  lines: DiffLine[];
}

const NEW_FILES = new Map([
  ["120000", "New symbolic link"],
  ["100755", "New executable"],
]);
const NOTES: Record<string, (value: string) => string> = {
  "new file mode": (mode) => NEW_FILES.get(mode) ?? "New file",
  "deleted file mode": () => "Deleted",
  "new mode": (mode) => `Mode ${mode}`,
  "rename from": (path) => `Was ${path}`,
  "copy from": (path) => `Copy of ${path}`,
  "Binary files": () => "Binary",
  "GIT binary": () => "Binary",
};

/** Groups a unified diff by file, for display. */
export function readPatch(patch: string): DiffFile[] {
  const files: DiffFile[] = [];
  function begin(path: string): DiffFile {
    const file = { path, notes: [], lines: [] };
    files.push(file);
    return file;
  }
  for (const entry of parseDiff(patch)) {
    if (entry.kind === "note" && entry.text === "") continue;
    const file = entry.kind === "file" ? begin(entry.path) : (files.at(-1) ?? begin(""));
    if (entry.kind === "header") {
      if (["+++", "rename to", "copy to"].includes(entry.key)) file.path = entry.value;
      const note = NOTES[entry.key]?.(entry.value);
      if (note) file.notes.push(note);
    } else if (entry.kind === "hunk") file.lines.push({ kind: "note", text: entry.text });
    else if (entry.kind !== "file") file.lines.push(entry);
  }
  return files;
}
