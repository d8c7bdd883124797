import { expect, test } from "vitest";
import { readPatch } from "../../web/src/ui/read-patch.ts";
import { git, repository, write } from "../support/repository.ts";

test("git's diff is read by file, with line numbers, and no changed line poses as a header", () => {
  const dir = repository({ "a b.sql": "one\n-- a/other\nthree\n", "gone.txt": "x\n", "old.txt": "kept as it is\n" });
  write(dir, { "a b.sql": "one\n++ b/other\nthree", "image.bin": "\0\u0001" });
  git(dir, "rm", "-q", "gone.txt");
  git(dir, "mv", "old.txt", "new.txt");
  git(dir, "add", "-A");
  const files = readPatch(git(dir, "diff", "--cached", "-M"));
  expect(files.map(({ path, notes }) => [path, ...notes])).toEqual([
    ["a b.sql"],
    ["gone.txt", "Deleted"],
    ["image.bin", "New file", "Binary"],
    ["new.txt", "Was old.txt"],
  ]);
  expect(files[0]?.lines.slice(1)).toEqual([
    { kind: "same", text: "one", before: 1, after: 1 },
    { kind: "removed", text: "-- a/other", before: 2 },
    { kind: "removed", text: "three", before: 3 },
    { kind: "added", text: "++ b/other", after: 2 },
    { kind: "added", text: "three", after: 3 },
    { kind: "note", text: "\\ No newline at end of file" },
  ]);
});

test("a diff without git's headers is read too, and an empty one has no files", () => {
  const patch = "--- /dev/null\n+++ b/one\n@@ -0,0 +1 @@\n+a\n--- a/two\n+++ b/two\n@@ -4 +4 @@\n-b\n+c\n";
  expect(readPatch(patch).map(({ path, lines }) => [path, lines.at(-1)?.after])).toEqual([
    ["one", 1],
    ["two", 4],
  ]);
  expect(readPatch("")).toEqual([]);
});

test("paths that git quotes, or that look like two paths, are read whole", () => {
  const dir = repository({ "old name.txt": "kept as it is\n", "plan b/run.sh": "true\n" });
  write(dir, { "café/報告.js": "a\n", 'q"uote.js': "b\n" });
  git(dir, "mv", "old name.txt", "plan b/new name.txt");
  git(dir, "add", "-A");
  git(dir, "update-index", "--chmod=+x", "plan b/run.sh");
  expect(readPatch(git(dir, "diff", "--cached", "-M")).map(({ path, notes }) => [path, ...notes])).toEqual([
    ["café/報告.js", "New file"],
    ["plan b/new name.txt", "Was old name.txt"],
    ["plan b/run.sh", "Mode 100755"],
    ['q"uote.js', "New file"],
  ]);
});
