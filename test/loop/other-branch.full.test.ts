import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setupFault } from "../../src/domain/models/access.ts";
import { perform } from "../../src/operations/index.ts";
import { proveLesson } from "../../src/stages/lessons/proving/prove.ts";
import { lessonFiles, withLessons } from "../lessons/proposing.ts";
import { acceptedTask, approvedTask, verifiedTask } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { commit, type Files, git, write } from "../support/repository.ts";

const INTRUDER = 'require("node:fs").writeFileSync("intruded", "");';

function checkOut(dir: string, files: Files) {
  git(dir, "checkout", "-qb", "stranger");
  commit(dir, files);
}

test("a branch's settings send nothing, and its program is not started", async () => {
  const { dir, config, call, run, calls } = await verifiedTask();
  const theirs = { ...config, autonomy: { reply: "auto" }, replies: { command: "node theirs.cjs" } };
  checkOut(dir, { "hearsay.yaml": JSON.stringify(theirs), "theirs.cjs": INTRUDER, "tools/script.cjs": INTRUDER });
  await run();
  expect(await call("outbox list", {})).toMatchObject([{ status: "waiting" }]);
  await call("outbox approve", { all: true });
  const { waiting } = await run();
  expect(waiting).toMatchObject([{ on: "the checkout", why: expect.stringContaining("tools/script.cjs") }]);
  expect(await call("outbox list", {})).toMatchObject([{ status: "approved", tries: 0 }]);
  expect(existsSync(join(dir, "intruded"))).toBe(false);
  git(dir, "checkout", "-q", "main");
  await run();
  expect(calls("sender")).toMatchObject([{ cwd: dir }]);
});

test("a branch that changes only prose holds nothing up", async () => {
  const { dir, call, run, calls } = await verifiedTask();
  checkOut(dir, { "README.md": "More\n", "docs/a.md": "" });
  await call("outbox approve", { all: true });
  await run();
  expect(calls("sender")).toMatchObject([{ cwd: dir }]);
});

test("a branch that is checked out after the settings were read is noticed before the command starts", async () => {
  const { dir, call, session, calls } = await verifiedTask();
  await call("outbox approve", { all: true });
  const opened = session();
  await opened.project();
  checkOut(dir, { "tools/script.cjs": INTRUDER });
  await perform(opened, "run", { once: true });
  expect([existsSync(join(dir, "intruded")), calls("sender")]).toEqual([false, []]);
});

test("a source's program waits for any code of a branch, and on an old commit for the files that it names", async () => {
  const sources = [{ kind: "command", name: "desk", run: "node tools/desk.cjs" }];
  const { dir, call } = testProject({ sources }, { "tools/desk.cjs": INTRUDER });
  commit(dir, { "tools/desk.cjs": `console.log('{"hearsay":"end"}')` });
  commit(dir, { "src/desk.cjs": "" });
  const failures = async () => (await call("collect", {})).failures.map(({ reason }) => reason);
  checkOut(dir, { "lib/helper.cjs": "" });
  expect((await call("run", { once: true })).waiting).toMatchObject([{ on: "the checkout" }]);
  expect(await failures()).toEqual([expect.stringContaining("lib/helper.cjs in the checkout (stranger)")]);
  git(dir, "checkout", "-q", "main~2");
  expect(await failures()).toEqual([expect.stringContaining("tools/desk.cjs")]);
  git(dir, "checkout", "-q", "main~1");
  expect([await failures(), existsSync(join(dir, "intruded"))]).toEqual([[], false]);
});

test("an agent runs the target's program, and waits if it names the checkout's by a full path", async () => {
  const { dir, config, run, calls } = await acceptedTask();
  checkOut(dir, { "tools/script.cjs": INTRUDER });
  const worker = { kind: "command", run: `node ${dir}/tools/script.cjs` };
  write(dir, { "hearsay.yaml": JSON.stringify({ ...config, agents: { ...config.agents, worker } }) });
  expect((await run()).waiting).toMatchObject([{ on: "the checkout" }]);
  git(dir, "checkout", "hearsay.yaml");
  await run();
  expect([calls("worker").length, calls("reviewer").length]).toEqual([1, 1]);
});

test("a model agent and release.install wait if they name the checkout's program by a full path", async () => {
  const { dir, config, run, merge, session } = await approvedTask();
  await merge();
  const program = `node ${dir}/tools/script.cjs`;
  const models = { screen: { kind: "command", run: program } };
  commit(dir, { "hearsay.yaml": JSON.stringify({ ...config, models, release: { install: program } }) });
  git(dir, "tag", "v1.0.1");
  checkOut(dir, { "tools/script.cjs": INTRUDER });
  expect((await run()).waiting.map(({ why }) => why)).toContainEqual(expect.stringMatching(/^release.install waits/));
  const project = await session().project();
  expect(await setupFault(project, project.config.models.screen)).toContain("tools/script.cjs in the checkout");
});

test("the lesson review and a local embedding model do not read a branch's files", async () => {
  const { dir, call, importRows } = testProject({ lessons: { every: "1d" }, embeddings: { folder: "model" } });
  checkOut(dir, { "hearsay/lessons/a.yaml": "", "model/config.json": "{}" });
  await importRows([{ source_id: "1", body: "Bug: it crashes." }]);
  const { steps, waiting } = await call("run", { once: true });
  expect(steps).toEqual([]);
  expect(waiting.map(({ why }) => why.split(" waits")[0]).sort()).toEqual(["the embedding model", "the review"]);
});

test("without a sandbox, a check that only a branch's lesson names is not run unasked", async () => {
  const { dir, project, lesson } = withLessons({}, { sandbox: "none" });
  const fix = commit(dir, { "src/a.js": "// Fixed\n" });
  checkOut(dir, lessonFiles({ theirs: { verification: "node src/a.js", evidence: [{ fix }] } }));
  const proof = await proveLesson(await project(), await lesson("theirs"));
  expect(proof?.reason).toContain("only after a person has read");
});
