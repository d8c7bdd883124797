import { expect, test } from "vitest";
import { parseLesson } from "../../src/domain/lessons/parse.ts";
import { lessonPath, readLessons } from "../../src/domain/lessons/read.ts";
import { inScope } from "../../src/domain/lessons/scope.ts";
import { formatLesson } from "../../src/domain/lessons/write.ts";
import { Git } from "../../src/system/git/git.ts";
import { repository } from "../support/repository.ts";

const read = (more: string, timeZone?: string) => parseLesson("a.yaml", `rule: Restart\n${more}`, timeZone);

test("only a rule is needed", () => {
  expect(read("owner:\nmood: odd")).toMatchObject({ lesson_id: "a", scope: [], status: "candidate", last_seen: null });
});

test.each([
  "[2026-01-15, 2026-01-05, 2026-01-15]",
  "2026-1-5, 2026/01/15",
  "[Jan 5, 2026, 15th January 2026]",
  "[20260105, 15.1.2026, 1/15/2026]",
  "[2026年1月5日, 'Thu, 15 Jan 2026 09:00:00']",
  "\n- date: 2026-01-05\n  note: first\n- 2026-01-14T20:00:00Z",
])("seen_on: %s", (dates) => {
  expect(read(`seen_on: ${dates}`, "Asia/Taipei")).toMatchObject({
    seen_on: ["2026-01-05", "2026-01-15"],
    last_seen: "2026-01-15",
  });
});

test.each([
  ["seen_on: 01/02/2026", /a.yaml:2: .*2026-01-02 or 2026-02-01/],
  ["seen_on: [2026-02-30]", /a.yaml:2: .*not a date/],
  ["\nstatus: maybe", /a.yaml:3: status/],
  ["verification: { script: x }", /a.yaml:2: verification/],
])("%s is named with its line", (line, message) => {
  expect(() => read(line)).toThrow(message);
});

test("evidence and checks are read as they were typed", () => {
  expect(read("evidence: [{issue: 12, fix: 0123456, faulty: 12e4567}, 9fceb02, see the chat]").evidence).toEqual([
    { issue: "12", fix: "0123456", faulty: "12e4567" },
    { fix: "9fceb02" },
    { issue: "see the chat" },
  ]);
  const checks = ["npm test", "{run: npm test}", "{case: theme}"].map((each) => read(`verification: ${each}`));
  expect(checks.map(({ verification }) => verification)).toEqual(["npm test", "npm test", "case theme"]);
});

test("what is plain to a reader loads, though YAML would refuse or drop it", () => {
  expect(
    parseLesson("a.yaml", "```yaml\rrule:\u00a0Restart\rscope: **/*.js\revidence:\r- issue: #12\r```"),
  ).toMatchObject({
    rule: "Restart",
    scope: ["**/*.js"],
    evidence: [{ issue: "#12" }],
  });
});

test("a scope is paths or words", () => {
  const applies = (scope: string, file: string, text = "") => inScope(read(`scope: ${scope}`), { files: [file], text });
  expect(applies("./src/a/, lib/*.{js,ts}", "lib/b.ts")).toBe(true);
  expect(applies("src/a/", "src/ab.js", "src/a")).toBe(false);
  expect(applies("[src, '!src/old']", "src/old/a.js")).toBe(false);
  expect(applies("anything that saves a setting", "src/userSettings.js")).toBe(true);
  expect(applies("anything that saves a setting", "src/slug.js", "Fix links")).toBe(false);
});

test("broken files and repeated ids are named, and the rest load, on disk and at a commit", async () => {
  const root = repository({
    "hearsay/lessons/a copy.yaml": "rule: Copy\nlesson_id: a",
    "hearsay/lessons/a.yaml": "\uFEFFrule: One\r\n",
    "hearsay/lessons/b.yml": Buffer.from("\uFEFFrule: Two", "utf16le"),
    "hearsay/lessons/c.yaml": "rule: Three\nreason: a: b\n",
    "hearsay/lessons/README.md": "Notes",
  });
  for (const source of [{ root }, { git: new Git(root), commit: "HEAD" }]) {
    const { lessons, broken } = await readLessons(source);
    expect(lessons.map(({ rule }) => rule)).toEqual(["One", "Two"]);
    expect(broken.map(({ message }) => message.split(": ")[0])).toEqual([
      "hearsay/lessons/c.yaml:2",
      "hearsay/lessons/a copy.yaml:2",
    ]);
  }
  expect(lessonPath("../../x")).toMatch(/^hearsay\/lessons\/[^./][^/]*$/);
});

test.each([
  "# Why\r\nrule: Restart # always\r\nticket: 007\r\nowner:\r\nseen_on: 2026-01-05\r\nevidence: {fix: 0123456, by: hand}\r\n",
  "# Why\nrule: Restart # always\nticket: 007\nseen_on: [Jan 5, 2026]\nevidence:\n- fix: 0123456\n  by: hand\n",
])("rewriting keeps what a person typed", (typed) => {
  const before = parseLesson("a.yaml", typed);
  const after = {
    ...before,
    status: "standard" as const,
    seen_on: [...before.seen_on, "2026-02-01"],
    last_seen: "2026-02-01",
    evidence: [...before.evidence, { fix: "1234567" }],
  };
  const text = formatLesson(after, typed);
  expect(text).toMatch(/# Why.*# always.*ticket: 007.*0123456.*by: hand/s);
  expect([parseLesson("a.yaml", text), parseLesson("b.yaml", formatLesson(after))]).toEqual([after, after]);
  expect(formatLesson(before, typed)).toBe(typed);
});
