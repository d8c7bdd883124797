import { expect, test } from "vitest";
import { readRequiredChecks } from "../../src/stages/lessons/proposals/yaml-edit.ts";
import { commit } from "../support/repository.ts";
import { lessonFiles, withLessons } from "./proposing.ts";

test.each([
  ["Read a saved setting back in a new process", "Always read saved settings back in a new process.", "merge"],
  ["Mock the database in tests", "Never mock the database in tests", "retire"],
  ["Don't mock the database", "Do not mock the database", "merge"],
  ["Use tabs instead of spaces", "Use spaces, not tabs", "retire"],
  ["Retry a failed upload request 3 times", "Retry a failed upload request 5 times", "retire"],
  ["Validate the input before saving the record", "Validate the input after saving the record", "retire"],
  ["在测试中模拟数据库", "不要在测试中模拟数据库", "retire"],
  ["Close every file handle", "Close every socket handle", undefined],
  ["Log errors", "Never log errors that hold tokens", undefined],
])("%s / %s: %s", async (first, second, kind) => {
  const { tidy } = withLessons({ a: { rule: first }, b: { rule: second } });
  expect((await tidy()).map((each) => each.kind)).toEqual(kind ? [kind] : []);
});

test("opposite rules in separate scopes are no conflict, and one that reaches further is narrowed", async () => {
  const [yes, no] = [{ rule: "Print progress" }, { rule: "Never print progress" }];
  const files = { "cli/a.js": "" };
  expect(await withLessons({ a: yes, b: { ...no, scope: ["cli/**"] } }, {}, files).tidy()).toEqual([]);
  const { tidy } = withLessons({ a: yes, b: { ...no, scope: ["cli/**", "src/a.js"] } }, {}, files);
  expect(await tidy()).toMatchObject([{ kind: "narrow", lesson_id: "b", needs_owner: ["narrows the scope of b"] }]);
});

test("merging keeps all evidence and dates", async () => {
  const rule = "Flush before exit";
  const twin = { rule, seen_on: ["2026-11-01"], evidence: [{ issue: "t-2" }], scope: ["src/a.js"] };
  const { tidy, call, lesson } = withLessons({ a: { rule, evidence: [{ issue: "t-1" }] }, b: twin });
  expect(await tidy()).toMatchObject([{ kind: "merge", needs_owner: ["retires b"] }]);
  await call("lesson apply", { all: true });
  expect(await lesson("a")).toMatchObject({ evidence: [{ issue: "t-1" }, { issue: "t-2" }], last_seen: "2026-11-01" });
  expect((await lesson("a")).seen_on).toHaveLength(4);
  expect(await tidy()).toEqual([]);
});

test("a standard whose files are gone is retired with its check; a scope in words never is", async () => {
  const { dir, promote, tidy, call, read } = withLessons(
    {
      gone: { scope: ["old/**"], verification: "node old/check.js" },
      half: { scope: ["old/a.js", "src/**"] },
      words: { scope: "anything that saves settings" },
      slash: { scope: ["CI/CD", "Node.js"] },
    },
    {},
    { "old/a.js": "" },
  );
  await promote("gone");
  await call("lesson apply", { all: true });
  expect(await tidy()).toEqual([]);
  commit(dir, { "old/a.js": null });
  const [retire, ...others] = await tidy();
  expect(retire?.needs_owner).toEqual([
    "retires gone",
    "drops the standard gone",
    "drops the required check `node old/check.js`",
  ]);
  expect(others).toMatchObject([{ kind: "narrow", lesson_id: "half" }]);
  await call("lesson apply", { all: true });
  expect(readRequiredChecks(read("hearsay.yaml"))).toEqual([]);
  expect(read("hearsay/standards.md")).not.toContain("gone");
});

test("a check that fails on a change done right is overbroad, and is run there once", async () => {
  const { dir, project, tidy, call, lesson } = withLessons({}, { sandbox: "none" });
  const faulty = commit(dir, { "src/store/save.js": "console.log(secret)" });
  const fix = commit(dir, { "src/store/save.js": "save()" });
  const good = commit(dir, { "src/cli/print.js": "console.log(result)" });
  const evidence = [{ faulty, fix }];
  const broad = { rule: "Keep secrets out of output", verification: "! grep -r console.log src", evidence };
  commit(dir, lessonFiles({ broad, exact: { verification: "! grep -r console.log src/store", evidence } }));
  const opened = await project();
  const finding = { finding_id: "f-1", kind: "done_right", pattern: "fix_with_test", summary: "", fix: good } as const;
  await opened.store.db
    .insertInto("lesson_findings")
    .values({ ...finding, files: [], happened_at: opened.store.now() })
    .execute();
  const proposals = await tidy();
  expect(proposals).toMatchObject([{ kind: "narrow", lesson_id: "broad", summary: expect.stringContaining("1 of 1") }]);
  expect(await tidy()).toEqual(proposals);
  expect(await opened.store.db.selectFrom("lesson_trials").selectAll().execute()).toHaveLength(2);
  await call("lesson apply", { ids: ["broad"] });
  expect((await lesson("broad")).scope).toEqual(["src/store/**"]);
  expect(await tidy()).toEqual([]);
});
