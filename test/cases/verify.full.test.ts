import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { caseFile } from "../support/cases.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { commit, type Files, folder, git, write } from "../support/repository.ts";

function project(files: Files) {
  const made = testProject({ sandbox: "none" }, { "state.txt": "done", ...files });
  const base = git(made.dir, "rev-parse", "HEAD");
  const chosen = async () =>
    Object.fromEntries((await made.call("verify", { base })).cases.map((each) => [each.id, each.chosen_because]));
  return { ...made, base, chosen };
}

test("a change chooses the cases that cover it or what imports it, under both names, and says why", async () => {
  const { dir, chosen } = project({
    ...caseFile("api", { covers: ["src/api/**"] }),
    ...caseFile("old", { covers: ["src/old/**"], priority: "P3" }),
    ...caseFile("other", { covers: ["src/other/**"], priority: "P1" }),
    ...caseFile("minor", { covers: ["src/minor/**"], priority: "P2" }),
    "src/api/route.ts": 'import "../lib/money.js";',
    "src/lib/money.ts": "",
    "src/old/a.js": "export const a = 1;\n",
  });
  write(dir, { "src/lib/money.ts": "// uncommitted" });
  expect(await chosen()).toEqual({ api: "it covers src/api/route.ts, which imports src/lib/money.ts" });
  git(dir, "mv", "src/old/a.js", "src/api/a.js");
  expect(await chosen()).toEqual({ api: "it covers src/api/a.js", old: "it covers src/old/a.js" });
  write(dir, { "schema.sql": "" });
  expect(await chosen()).toMatchObject({ other: "it is P1, and no case covers schema.sql" });
  expect(await chosen()).not.toHaveProperty("minor");
});

test("a change gains nothing by deleting a case, or by adding one that covers it", async () => {
  const { dir, call, base } = project(caseFile("real", { covers: ["lib/**"] }));
  const trivial = caseFile("trivial", {
    covers: ["**"],
    expects: [{ target: "nothing", probe: { run: "echo 1" }, assert: { equals: "1" } }],
  });
  commit(dir, { "state.txt": "broken", "hearsay/cases/real.yaml": null, ...trivial });
  expect(await call("verify", { base })).toMatchObject({ verdict: "fail", uncovered: ["state.txt"] });
});

test("two verdicts on one revision register a case as flaky, until it is admitted again", async () => {
  const outside = join(folder(), "state");
  const { dir, call } = project(caseFile("a", {}, outside));
  const verdictWith = async (state: string) => {
    write("/", { [outside]: state });
    return (await call("verify", { all: true })).cases[0].verdict;
  };
  expect(await verdictWith("broken")).toBe("fail");
  write(dir, { "src/fix.js": "" });
  expect([await verdictWith("done"), await verdictWith("broken")]).toEqual(["pass", "unobserved"]);
  commit(dir, { "src/more.js": "" });
  expect(await verdictWith("done")).toBe("unobserved");
  commit(dir, caseFile("a", { admitted: { by: "maintainer", on: "2026-10-21" } }, outside));
  expect(await verdictWith("done")).toBe("pass");
  expect(readdirSync(join(dir, ".hearsay/evidence"))).toHaveLength(6);
  expect(git(dir, "status", "--porcelain")).toBe("");
});

test("a draft is in no plan, even one that calls itself live, but can be tried", async () => {
  const { call } = project(caseFile("a", { admitted: undefined }));
  expect(await call("verify", { case: ["a"] })).toMatchObject({ verdict: "blocked", cases: [], drafts: ["a"] });
  expect(await call("verify", { case: ["a"], draft: true })).toMatchObject({
    mode: "report",
    cases: [{ verdict: "pass" }],
  });
});

test.each([
  [{ expects: [] }, /b\.yaml:\d+: expects: expected at least one/],
  [{ id: "a" }, /b\.yaml:2: id: a is also the id of hearsay\/cases\/a\.yaml/],
  [
    { expects: [{ target: "a", probe: { run: "echo $HEARSAY_HANDLE" }, assert: { equals: "" } }] },
    /trigger: expected a handle/,
  ],
  [{ priority: "high" }, /b\.yaml:3: priority: expected P0/],
])("an invalid case stops everything before it runs: %j", async (changes, message) => {
  const { call, dir } = project({ ...caseFile("a", { trigger: { run: "touch ran" } }), ...caseFile("b", changes) });
  await expect(call("verify", { all: true })).rejects.toMatchObject({
    kind: "invalid",
    message: expect.stringMatching(message),
  });
  expect(existsSync(join(dir, "ran"))).toBe(false);
});

test("staging data needs all four conditions", async () => {
  const constraints = { data: "staging", authorized_by: "maintainer", read_only: false, boundary: "staging only" };
  const { call } = project(caseFile("a", { constraints }));
  expect((await call("verify", { all: true })).cases).toMatchObject([
    { verdict: "blocked", reason: expect.stringContaining("read_only and redact") },
  ]);
});

test("the command gates by its exit code, or only reports, and writes its files either way", async () => {
  const { dir } = project({ ...caseFile("a"), "state.txt": "stuck" });
  const [junit, html] = [join(folder(), "a.xml"), join(folder(), "a.html")];
  expect(await cli(dir, "verify", "--all", "--junit", junit)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/state.*done.*stuck/s),
  });
  expect((await cli(dir, "verify", "--all", "--mode", "report", "--html", html)).status).toBe(0);
  expect([readFileSync(junit, "utf8"), readFileSync(html, "utf8")]).toEqual([
    expect.stringContaining("<failure"),
    expect.stringContaining("stuck"),
  ]);
  expect((await cli(dir, "verify")).status).toBe(2);
});

test("a null inside an expected value is kept", async () => {
  const expects = [{ target: "row", probe: { run: "cat state.txt" }, assert: { equals: { error: null } } }];
  const { call } = project({ ...caseFile("a", { expects }), "state.txt": '{"error": null}' });
  expect((await call("verify", { all: true })).verdict).toBe("pass");
});
