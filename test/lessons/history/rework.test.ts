import { expect, test } from "vitest";
import { commit, git, repository } from "../../support/repository.ts";
import { code, commitLater, findings, mergeBranch, patterns, tests } from "./support.ts";

const start = () => repository({ "a.js": code() });
const rework = async (dir: string, from?: string) =>
  (await findings(dir, from)).filter(({ kind }) => kind === "rework");

test("git's own revert is rework, and the change should not have merged; bringing it back is neither", async () => {
  const dir = start();
  const faulty = commit(dir, { "a.js": code({ 3: "cache();" }) }, "Add a cache");
  git(dir, "revert", "--no-edit", "HEAD");
  const fix = git(dir, "rev-parse", "HEAD");
  git(dir, "revert", "--no-edit", "HEAD");
  expect(await findings(dir)).toMatchObject([
    {
      kind: "rework",
      pattern: "revert",
      faulty,
      fix,
      summary: `${fix.slice(0, 8)} reverted ${faulty.slice(0, 8)} "Add a cache" in a.js`,
    },
    { kind: "bad_merge", pattern: "reverted_soon", faulty, fix, files: ["a.js"] },
  ]);
});

test.each([
  "revert: feat: add a cache",
  'Revert "feat: add a cache (#7)" (#8)',
  "Revert the cache (#8)\n\nReverts acme/app#7",
])("%j finds its change without being its exact inverse", async (message) => {
  const dir = start();
  const faulty = commit(dir, { "a.js": code({ 3: "cache();" }) }, "feat: add a cache (#7)");
  commit(dir, { "a.js": code({ 9: "more();" }) }, message);
  expect(await rework(dir)).toMatchObject([{ pattern: "revert", faulty }]);
});

test("an inverse patch needs no message, though lines have shifted and a file is binary", async () => {
  const dir = start();
  const faulty = commit(dir, { "a.js": code({ 9: "cache();" }), "a.bin": Buffer.from([0, 1]) }, "Add a cache");
  commit(dir, { "a.js": `first();\n${code({ 9: "cache();" })}` });
  const fix = commit(dir, { "a.js": `first();\n${code()}`, "a.bin": null }, "Go without");
  expect(await rework(dir)).toMatchObject([{ pattern: "revert", faulty, fix }]);
});

test("a pull request that reverts a merge is one revert", async () => {
  const dir = start();
  const faulty = mergeBranch(
    dir,
    "cache",
    () => commit(dir, { "b.js": code() }),
    "Merge pull request #7 from acme/cache\n\nAdd a cache",
  );
  const undo = () => git(dir, "revert", "--no-edit", "--mainline", "1", faulty);
  const fix = mergeBranch(
    dir,
    "revert-7-cache",
    undo,
    'Merge pull request #8 from acme/revert-7-cache\n\nRevert "Add a cache"',
  );
  expect(await rework(dir)).toMatchObject([{ pattern: "revert", faulty, fix }]);
});

test("a branch that reverts its own commit, squashed or not, undoes nothing", async () => {
  const dir = start();
  mergeBranch(dir, "export", () => {
    commit(dir, { "b.js": code() }, "Try a way");
    git(dir, "revert", "--no-edit", "HEAD");
    commit(dir, { "c.js": code() }, "Add export");
  });
  commit(dir, { "d.js": code() }, `Add import (#9)\n\n* Revert "Try"\n\nThis reverts commit ${"a".repeat(40)}.`);
  expect(await findings(dir)).toEqual([]);
});

test("a late revert is rework only", async () => {
  const dir = start();
  const faulty = commit(dir, { "a.js": code({ 3: "cache();" }) }, "Add a cache");
  commitLater(dir, 60, { "a.js": code() }, `Revert "Add a cache"\n\nThis reverts commit ${faulty}.`);
  expect(await findings(dir)).toMatchObject([{ pattern: "revert", faulty }]);
  expect(await findings(dir, faulty)).toEqual(await findings(dir));
});

test("a fix of a fix is followed through a rename and a shift, also from a range that starts after the first", async () => {
  const dir = start();
  const faulty = commit(dir, { "a.js": code({ 5: "save(1);" }), "a.test.js": tests("saves") }, "fix: save");
  const moved = commit(dir, { "a.js": null, "b.js": `one();\ntwo();\n${code({ 5: "save(1);" })}` }, "Move");
  const fix = commit(dir, { "b.js": `one();\ntwo();\n${code({ 5: "save(2);" })}` }, "fix: really save");
  expect(await patterns(dir)).toEqual(["fix_of_fix", "fix_without_test"]);
  expect(await rework(dir)).toMatchObject([{ faulty, fix, files: ["b.js"] }]);
  expect(await findings(dir, moved)).toEqual(await findings(dir));
});

test.each([
  ["a neighbouring line", 0, { 5: "save(1);", 6: "// why", 7: "other();" }, "fix: other"],
  ["its indentation and comment", 0, { 5: "  save(1);", 6: "// because" }, "fix: other"],
  ["its line, for a feature", 0, { 5: "save(2);", 6: "// why" }, "feat: save more"],
  ["its line, much later", 30, { 5: "save(2);", 6: "// why" }, "fix: save again"],
])("changing %s does not rework a fix", async (_, days, lines, message) => {
  const dir = start();
  commit(dir, { "a.js": code({ 5: "save(1);", 6: "// why" }) }, "fix: save");
  commitLater(dir, days, { "a.js": code(lines) }, message);
  expect(await rework(dir)).toEqual([]);
});

test("odd paths, CRLF, huge files and the user's settings change nothing", async () => {
  const paths = ['a b/"q" é\t中.js', "x b/y.js", "-new\nline\\.js"];
  const files = (line: string) =>
    Object.fromEntries(paths.map((path) => [path, code({ 5: line, 6: "-- a/x" }).replaceAll("\n", "\r\n")]));
  const dir = repository({ ...files("save(0);"), ".gitattributes": "*.js diff=shout\n" });
  commit(
    dir,
    {
      ...files("save(1);"),
      "long.txt": "x".repeat(1e6),
      "many.txt": "@@\n".repeat(250_000),
      "big.txt": "y\n".repeat(2e6),
    },
    "修复保存",
  );
  commit(dir, files("save(2);"), "fix: save \u001b[31magain");
  const plain = await findings(dir);
  expect(plain.find(({ pattern }) => pattern === "fix_of_fix")?.files.toSorted()).toEqual(paths.toSorted());
  expect(plain.map(({ summary }) => summary).join()).not.toMatch(/\p{Cc}/u);

  const settings = {
    "diff.noprefix": "true",
    "color.ui": "always",
    "diff.external": "false",
    "log.showSignature": "true",
    "diff.shout.textconv": "false",
    "diff.renames": "copies",
    "diff.interHunkContext": "9",
    "core.quotePath": "false",
    "i18n.logOutputEncoding": "GBK",
    "format.pretty": "oneline",
  };
  for (const [key, value] of Object.entries(settings)) git(dir, "config", key, value);
  expect(await findings(dir)).toEqual(plain);
});
