import { expect, test } from "vitest";
import { commit, type Files, repository } from "../../support/repository.ts";
import { code, findings, mergeBranch, patterns, tests } from "./support.ts";

const rust = (value: number, more = "") =>
  `pub fn sum() -> u8 {\n    ${value}\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn sums() {\n        assert!(sum() > 0);\n${more}    }\n}\n`;
const START = {
  "a.js": code(),
  "a.test.js": tests("one", "two"),
  "src/lib.rs": rust(1),
  "test_a.py": "def test_a():\n    pass\n",
};
const FIXED = { "a.js": code({ 5: "save();" }) };
const CONFLICT = `${"<".repeat(7)} HEAD\none\n${"=".repeat(7)}\ntwo\n${">".repeat(7)} other\n`;

test.each<[string, Files, string[]]>([
  ["fix: alone", FIXED, ["fix_without_test"]],
  ["Keep the setting\n\nFixes #12", FIXED, ["fix_without_test"]],
  ["Add a setting\n\nFixes #12", FIXED, []],
  ["fix: with its test", { ...FIXED, "a.test.js": tests("one", "two", "three") }, ["fix_with_test"]],
  ["fix: in Rust, alone", { "src/lib.rs": rust(2) }, ["fix_without_test"]],
  [
    "fix: in Rust, with an inline test",
    { "src/lib.rs": rust(2, "        assert_eq!(sum(), 2);\n") },
    ["fix_with_test"],
  ],
  ["fix: only words", { "README.md": "Hello\n", "a.js": `// why\n${code()}` }, []],
  ["fix: only a dependency", { "package.json": "{}\n" }, []],
  ["fix: by deleting a test", { ...FIXED, "a.test.js": tests("one") }, ["deleted_test", "fix_without_test"]],
  ["fix: while moving a test", { ...FIXED, "a.test.js": tests("one"), "b.test.js": tests("two") }, ["fix_with_test"]],
  ["Focus", { "a.test.js": tests("one", "two").replace("test(", "test.only(") }, ["focused_test"]],
  ["Skip", { "test_a.py": `@pytest.mark.skip\n${START["test_a.py"]}` }, ["skipped_test"]],
  ["Skip on one system", { "test_a.py": `@pytest.mark.skipif(WINDOWS)\n${START["test_a.py"]}` }, []],
  ["Join", { "a.js": CONFLICT }, ["conflict_markers"]],
  ["Explain conflicts", { "guide.md": `\`\`\`\n${CONFLICT}\`\`\`\n`, "test/fixtures/a.js": CONFLICT }, []],
  ["fixup! Save", FIXED, ["unfinished_commit"]],
])("%s", async (message, files, expected) => {
  const dir = repository(START);
  commit(dir, files, message);
  expect(await patterns(dir)).toEqual(expected);
});

test("a merged branch is one change: its test may come apart, and its own corrections are no rework", async () => {
  const dir = repository(START);
  const fix = mergeBranch(dir, "saving", () => {
    commit(dir, { "a.js": code({ 5: "save(0);" }) }, "fix: save");
    commit(dir, FIXED, "fix: save properly");
    commit(dir, { "b.test.js": tests("saves") }, "test: saving");
  });
  mergeBranch(dir, "export", () => {
    commit(dir, { "c.js": code() }, "Add export");
    commit(dir, { "c.js": code({ 1: "quote();" }) }, "Fix quoting");
  });
  expect(await findings(dir)).toMatchObject([{ kind: "done_right", fix, summary: expect.stringContaining("not run") }]);
});
