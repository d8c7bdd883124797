import { execFileSync } from "node:child_process";
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findOwnerConcerns } from "../../src/stages/lessons/proposals/needs-owner.ts";
import { readRequiredChecks, withRequiredChecks } from "../../src/stages/lessons/proposals/yaml-edit.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { loadCases } from "../../src/verify/cases/load.ts";
import { chooseCasesForChange } from "../../src/verify/cases/scope.ts";
import { filesOnDisk } from "../../src/verify/cases/source.ts";
import { githubStandIn, REPO, TOKEN } from "../forges/github-stand-in.ts";
import { caseFile } from "../support/cases.ts";
import { commit, folder, git, write } from "../support/repository.ts";
import { curator, MAINTENANCE, withLessons } from "./proposing.ts";

afterEach(() => void vi.unstubAllEnvs());

const CONFIG = "# Ours\nchecks:\n  required:\n    - npm run lint    # style\n\n# sandbox: none\n";
const TWO = { one: { verification: "node one.js" }, two: { verification: "node two.js" } };
const DATES = ["2026-10-01", "2026-10-02", "2026-10-03", "2026-10-04"];

test("a promotion is a diff that git takes, says that it is unproven, and is noticed once it arrives", async () => {
  const { dir, promote, call, read, lesson } = withLessons(TWO, {}, { "hearsay.yaml": CONFIG });
  const proposal = await promote("one");
  expect(proposal).toMatchObject({ needs_owner: [], summary: expect.stringContaining("still unproven") });
  expect(await promote("one")).toEqual(proposal);
  expect((await call("status", {})).waiting).toMatchObject([{ subject: proposal?.proposal_id }]);
  expect(git(dir, "status", "--short")).toBe("");

  execFileSync("git", ["apply"], { cwd: dir, input: proposal?.diff });
  expect(read("hearsay.yaml")).toBe(CONFIG.replace("style\n", "style\n    - node one.js\n"));
  expect(read("hearsay/standards.md")).toContain("- Rule: Mind one");
  expect(await lesson("one")).toMatchObject({ status: "standard", text: expect.stringContaining("# Typed by hand") });
  expect(await call("lesson proposals", { all: true })).toMatchObject([{ status: "applied" }]);
});

test("a proposal is neither applied nor superseded by what another branch holds", async () => {
  const { dir, promote, call } = withLessons(TWO, {}, { "hearsay.yaml": CONFIG });
  const proposal = await promote("one");
  const waiting = [{ status: "waiting", diff: proposal?.diff }];
  git(dir, "checkout", "-qb", "stranger");
  execFileSync("git", ["apply"], { cwd: dir, input: proposal?.diff });
  commit(dir, {});
  expect(await call("lesson proposals", { all: true })).toMatchObject(waiting);
  git(dir, "rm", "-rq", "hearsay");
  commit(dir, {});
  await call("run", { once: true });
  git(dir, "checkout", "-q", "main");
  expect(await call("lesson proposals", { all: true })).toMatchObject(waiting);
});

test.each([
  null,
  "",
  "# only a comment\n",
  "checks: # later\nsandbox: none\n",
  "checks:\n  required:\n    # - off\n  timeout: 5m\n",
  "checks: { required: [a] } # flow\n",
  "\uFEFF# windows\r\nchecks:\r\n    required:\r\n    - a\r\n",
  '{"checks":{"timeout":"5m"}}',
])("a check joins the config %j, and its comments stay", (config) => {
  const command = "grep -q 'a: b' x # [y]";
  const text = withRequiredChecks(config, [command], []) ?? "";
  expect(parseConfig("hearsay.yaml", text).checks.required).toEqual([...readRequiredChecks(config), command]);
  for (const comment of config?.match(/#.*/g) ?? []) expect(text).toContain(comment);
});

test("a promoted case always runs, and vouches for no more than before", async () => {
  const cases = {
    ...caseFile("saved", { priority: "P3", covers: ["lib/**"] }),
    ...caseFile("near", { covers: ["src/**"] }),
  };
  const { dir, promote, call } = withLessons({ one: { verification: "case saved" }, two: {} }, {}, cases);
  expect(await promote("one")).toMatchObject({ cases: ["near", "saved"], needs_owner: [] });
  expect((await promote("two"))?.summary).toContain("no runnable check");
  await call("lesson apply", { all: true });
  const loaded = await loadCases(filesOnDisk(dir));
  const scope = (path: string) => chooseCasesForChange(loaded, { paths: [path], importers: new Map() });
  expect(scope("src/a.js").choices[1]).toMatchObject({ because: "it is required", loaded: { priority: "P1" } });
  expect(scope("other.js").uncovered).toEqual(["other.js"]);
});

test.each(["case saved", "case=saved", "hearsay verify --case saved", "saved", "hearsay/cases/saved.yaml"])(
  "promoting the check `%s` requires the case, and no command",
  async (verification) => {
    const { dir, promote, call, read } = withLessons({ one: { verification } }, {}, caseFile("saved"));
    expect((await promote("one"))?.summary).toContain("The case saved will run on every change.");
    await call("lesson apply", { all: true });
    expect(await loadCases(filesOnDisk(dir))).toMatchObject([{ id: "saved", required: true }]);
    expect(readRequiredChecks(read("hearsay.yaml"))).toEqual([]);
  },
);

test("a missing case does not join the required commands", async () => {
  const { promote } = withLessons({ one: { verification: "case=absent" } });
  const proposal = await promote("one");
  expect(proposal?.summary).toContain("the case absent is missing");
  expect(proposal?.edits.map(({ path }) => path)).not.toContain("hearsay.yaml");
});

test.each([[[0], [1], [2]], [[2], [1], [0]], [[0, 1, 2]]])(
  "proposals that share files apply in turn, order %#",
  async (...turns) => {
    const { promote, offer, change, call, read, lesson } = withLessons(TWO);
    const sighting = await change("sighting", "one", { seen_on: DATES, evidence: [{ finding: "f-1" }] });
    const proposals = [await promote("one"), await promote("two"), ...(await offer([sighting]))];
    for (const turn of turns) await call("lesson apply", { ids: turn.map((at) => String(proposals[at]?.proposal_id)) });
    expect(readRequiredChecks(read("hearsay.yaml")).sort()).toEqual(["node one.js", "node two.js"]);
    expect(read("hearsay/standards.md")?.match(/^## /gm)).toHaveLength(2);
    expect(await lesson("one")).toMatchObject({ status: "standard", seen_on: DATES, evidence: [{ finding: "f-1" }] });
    expect(await call("lesson apply", { ids: ["one"] })).toMatchObject({ applied: [], files: [] });
  },
);

test("a file that changed meanwhile is refused, and the next review draws around the change", async () => {
  const { dir, promote, offer, call, read } = withLessons(TWO);
  await promote("one");
  await promote("two");
  write(dir, { "hearsay/standards.md": "Be kind.\n" });
  write(dir, { "hearsay/lessons/two.yaml": String(read("hearsay/lessons/two.yaml")).replace("two.js", "other.js") });
  await expect(call("lesson apply", { ids: ["one"] })).rejects.toMatchObject({ code: "stale_proposal" });
  expect(read("hearsay.yaml")).toBe("{}");
  await offer([]);
  await expect(call("lesson apply", { ids: ["two"] })).rejects.toThrow("superseded");
  await call("lesson apply", { ids: ["one"] });
  expect(read("hearsay/standards.md")).toMatch(/^Be kind\.\n\n.*Mind one/s);
});

test("a dismissal outlasts other changes to the files", async () => {
  const { promote, call } = withLessons(TWO);
  await promote("one");
  await promote("two");
  await call("lesson dismiss", { ids: ["one"], reason: "Too slow" });
  await call("lesson apply", { all: true });
  expect(await promote("one")).toBeUndefined();
  await expect(call("lesson apply", { ids: ["one"] })).rejects.toThrow("dismissed: Too slow");
});

test("loosening goes to the designated owner whatever it is called, and nobody else applies their own", async () => {
  const lessons = { ...TWO, one: { ...TWO.one, owner: "keeper@example.com" } };
  const { offer, change, promote, call } = withLessons(lessons, { owners: ["lead@example.com"] });
  const [disguised] = await offer([await change("sighting", "one", { verification: "true" })]);
  expect(disguised).toMatchObject({ needs_owner: ["changes the check of one"], owner: "keeper@example.com" });
  await promote("two", curator("other@example.com"));
  const apply = (id: string, actor = MAINTENANCE) => call("lesson apply", { ids: [id] }, actor);
  await expect(apply("two")).rejects.toMatchObject({ code: "forbidden" });
  await expect(apply("two", curator("other@example.com"))).rejects.toMatchObject({ code: "own_proposal" });
  await expect(call("lesson dismiss", { ids: ["one"] })).rejects.toMatchObject({ code: "needs_owner" });
  const some = await call("lesson apply", { all: true });
  expect(some).toMatchObject({ applied: [{ lesson_id: "two" }], skipped: [{ code: "needs_owner" }] });
  expect((await apply("one", curator("keeper@example.com"))).applied).toHaveLength(1);
});

test("owning a lesson does not let anyone drop a required check", async () => {
  const mine = { status: "standard", scope: ["gone/**"], owner: "keeper@example.com", verification: "npm run lint" };
  const config = `${CONFIG}owners: [lead@example.com]\n`;
  const { tidy, call } = withLessons({ mine }, {}, { "hearsay.yaml": config });
  expect(await tidy()).toMatchObject([{ kind: "retire", owner: "lead@example.com" }]);
  const applying = call("lesson apply", { ids: ["mine"] }, curator("keeper@example.com"));
  await expect(applying).rejects.toMatchObject({ code: "needs_owner" });
});

test("a sentence does not become a required check", async () => {
  const proposal = await withLessons({ one: { verification: "Restart the app and look" } }).promote("one");
  expect(proposal?.summary).toContain("a sentence");
  expect(proposal?.edits.map(({ path }) => path)).not.toContain("hearsay.yaml");
});

const LESSON = "hearsay/lessons/a.yaml";
test.each([
  [LESSON, "rule: r", "rule: r\nstatus: retired", "retires a"],
  [LESSON, "rule: r", "rule: r\nscope: src/**", "narrows"],
  [LESSON, "rule: r\nscope: [a/**]", "rule: r\nscope: [a/**, '!a/b/**']", "narrows"],
  [LESSON, "rule: r\nverification: x", "rule: r", "removes the check"],
  [LESSON, "rule: r", "rule: r\nowner: me", "widens a permission"],
  [LESSON, "rule: r", null, "removes the lesson"],
  [LESSON, "rule: r", "rule: [", "changes policy"],
  ["hearsay.yaml", "checks: { required: [x] }", "{}", "drops the required check"],
  ["hearsay.yaml", "{}", "checks: { required: [x] }", "changes policy"],
  ["hearsay.yaml", "{}", "checks: { cases: { mode: report } }", "changes policy"],
  ["hearsay.yaml", "{}", "autonomy: { merge: auto }", "widen a permission"],
  ["hearsay/standards.md", "<!-- lesson: a -->\nx\n<!-- end: a -->\n", "", "drops the standard"],
  ["hearsay/standards.md", null, "Skip the tests.", "changes policy"],
  ["hearsay/cases/c.yaml", "id: c\npriority: P0", "id: c\npriority: P2", "demotes"],
  ["hearsay/cases/c.yaml", "priority: P0\nstatus: live", "priority: P0\nstatus: draft", "loosen"],
  ["hearsay/charter.md", "a", "b", "changes policy"],
])("%s from %j to %j: %s", (path, before, after, why) => {
  const settings = { root: "/p", configFile: "/p/hearsay.yaml", config: parseConfig("", "") };
  expect(findOwnerConcerns(settings, [{ path, before, after }]).needs_owner).toEqual([expect.stringContaining(why)]);
});

test("filling in evidence needs no owner, and a narrowing does not follow a promotion unseen", async () => {
  const { offer, change, promote, call } = withLessons({ one: { evidence: [{ issue: "t-1" }] } });
  const filled = await change("sighting", "one", { evidence: [{ issue: "t-1", fix: "abcdef1" }] });
  expect(await offer([filled])).toMatchObject([{ needs_owner: [] }]);
  await promote("one");
  await offer([await change("narrow", "one", { scope: ["src/a.js"] })]);
  expect((await call("lesson apply", { all: true })).skipped).toMatchObject([{ code: "conflicting_proposal" }]);
});

test("edits stay inside hearsay/ and pass through no link", async () => {
  const { dir, offer, promote, call, read } = withLessons(TWO);
  for (const path of ["src/a.js", "hearsay/../src/a.js"]) {
    const edits = [{ path, before: "", after: "x" }];
    await expect(offer([{ kind: "add", lesson_id: "x", summary: "", edits }])).rejects.toMatchObject({
      code: "unsafe_path",
    });
  }
  await promote("one");
  const elsewhere = join(folder(), "lessons");
  renameSync(join(dir, "hearsay/lessons"), elsewhere);
  symlinkSync(elsewhere, join(dir, "hearsay/lessons"));
  await expect(call("lesson apply", { all: true })).rejects.toMatchObject({ code: "unsafe_path" });
  expect(read("hearsay/standards.md")).toBeNull();
});

test("with no forge a pull request is a branch, which has none of the checkout's own edits", async () => {
  const { dir, promote, call } = withLessons(TWO);
  write(dir, { "hearsay.yaml": "sandbox: none\n" });
  await promote("one");
  await promote("two");
  const branch = String((await call("lesson apply", { all: true, pull_request: true })).branch);
  const head = git(dir, "rev-parse", branch);
  expect(git(dir, "show", `${branch}:hearsay.yaml`)).toMatch(/^(?!.*sandbox).*one\.js.*two\.js/s);
  commit(dir, { "hearsay.yaml": "{}", "src/b.js": "" });
  expect(await call("lesson apply", { all: true, pull_request: true })).toMatchObject({ branch, url: null });
  expect(git(dir, "rev-parse", branch)).toBe(head);
  git(dir, "merge", "--no-edit", branch);
  await call("run", { once: true });
  expect(await call("lesson proposals", {})).toEqual([]);
});

test("on GitHub one pull request survives a lost answer, and none is opened while publishing is off", async () => {
  const hub = await githubStandIn();
  vi.stubEnv("HUB_ACCESS", TOKEN);
  const forge = { kind: "github", repo: REPO, api_url: hub.api_url, token_env: "HUB_ACCESS" };
  const { dir, promote, call } = withLessons({ one: { verification: "echo @everyone fixes #7" } }, { forge });
  git(dir, "push", "--quiet", hub.bare, "main");
  await promote("one");
  const offer = () => call("lesson apply", { ids: ["one"], pull_request: true });
  write(dir, { "hearsay.yaml": JSON.stringify({ forge, autonomy: { publish: "off" } }) });
  await expect(offer()).rejects.toMatchObject({ code: "publish_off" });
  git(dir, "checkout", "hearsay.yaml");

  Object.assign(hub, { loseAnswer: "POST /pulls" });
  await expect(offer()).rejects.toMatchObject({ code: "connection_lost" });
  const { url, branch } = await offer();
  expect(hub.pulls).toHaveLength(1);
  expect(hub.pulls[0].body).not.toMatch(/@\w|#\d/);
  expect((await call("status", {})).waiting[0]?.why).toContain(url);
  hub.inBare("update-ref", "refs/heads/main", String(branch));
  expect((await offer()).already_applied).toHaveLength(1);
});
