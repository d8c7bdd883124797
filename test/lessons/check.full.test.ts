import { expect, test } from "vitest";
import { parseLesson } from "../../src/domain/lessons/parse.ts";
import { findLessonProof } from "../../src/domain/lessons/proofs.ts";
import { proveLesson, runCheck } from "../../src/stages/lessons/proving/prove.ts";
import { acceptedTask, FIX, FIXED, offers, PRODUCT } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { commit, type Files, git } from "../support/repository.ts";

const SCRIPT = 'process.exit(require("../src/slug.js").slug("a b c") === "a-b-c" ? 0 : 1);';
const lessonWith = (verification: string, ...evidence: object[]) =>
  parseLesson("a.yaml", JSON.stringify({ rule: "Try three words", verification, evidence }));

async function fixed(files: Files, later: Files = {}, config: object = {}) {
  const { dir, session } = testProject({ sandbox: "none", ...config }, PRODUCT);
  const fix = commit(dir, files, "Fix");
  commit(dir, later);
  const project = await session().project();
  const prove = (check: string) => proveLesson(project, lessonWith(check, { fix }), { byPerson: true });
  return { dir, fix, project, prove };
}

test("a check that came with the fix is carried back, and its proof is bound to the check and the commits", async () => {
  const { prove, project, fix } = await fixed(FIX);
  const check = "node --test test/spaces.test.js";
  const proof = await prove(check);
  expect(proof).toMatchObject({ verdict: "pass", fix, checks: [{ result: "fail" }, { result: "pass" }] });
  expect(await prove(check)).toEqual(proof);
  expect(await findLessonProof(project.store.db, lessonWith(check, { fix }))).toEqual(proof);
  expect(await findLessonProof(project.store.db, lessonWith("true", { fix }))).toBeUndefined();
  expect(await findLessonProof(project.store.db, lessonWith(check, { fix, faulty: fix }))).toBeUndefined();
});

test("a script written after the fix is carried to both commits, and proved again when it changes", async () => {
  const { prove, dir } = await fixed({ "src/slug.js": FIXED }, { "tools/check.js": SCRIPT });
  expect((await prove("node tools/check.js"))?.verdict).toBe("pass");
  commit(dir, { "tools/check.js": "" });
  expect((await prove("node tools/check.js"))?.reason).toMatch(/passes at the faulty commit/);
});

test("a check that fails only for want of something proves nothing", async () => {
  const files = { ...FIX, "src/new.js": "", "tools/idle.js": "", "tools/load.js": 'require("../src/new.js")' };
  const { prove } = await fixed(files, {}, { checks: { timeout: "2s" } });
  for (const [check, reason] of [
    ["node tools/idle.js", /passes at the faulty commit/],
    ["node tools/load.js", /at the faulty commit.*Cannot find module/],
    ["Restart the app and look", /not found/],
    ["false", /fails at the fix/],
    ["grep -q replaceAll src/slug.js || sleep 60", /at the faulty commit.*checks.timeout/],
    ["case nothing", /no committed case/],
  ] as const) {
    expect(await prove(check)).toMatchObject({
      verdict: expect.not.stringMatching("pass"),
      reason: expect.stringMatching(reason),
    });
  }
});

test("a function that came with the fix proves nothing, though a call that the product got wrong does", async () => {
  const { dir, project, prove } = await fixed({ "src/slug.js": `${FIXED}\nexports.unslug = () => "";\n` });
  const missing = await prove(`node -e 'require("./src/slug.js").unslug()'`);
  expect(missing).toMatchObject({ verdict: "blocked", reason: expect.stringContaining("`unslug`") });
  commit(dir, { "src/trim.js": '"".trimm();' });
  const fix = commit(dir, { "src/trim.js": '"".trim();' });
  expect((await proveLesson(project, lessonWith("node src/trim.js", { fix }), { byPerson: true }))?.verdict).toBe(
    "pass",
  );
});

test("a case is a check", async () => {
  const definition = {
    id: "three-words",
    priority: "P1",
    trigger: { run: "true" },
    expects: [
      {
        target: "the slug",
        probe: { run: `node -p 'require("./src/slug.js").slug("a b c")'` },
        assert: { equals: "a-b-c" },
      },
    ],
  };
  const { prove } = await fixed(FIX, { "hearsay/cases/three-words.yaml": JSON.stringify(definition) });
  expect((await prove("case three-words"))?.reason).toMatch(/fails at the faulty commit .* and passes/);
});

test("with no sandbox, a check runs only once a person has put it in a lesson", async () => {
  const { project, fix, dir } = await fixed(FIX);
  const lesson = lessonWith("node --test", { fix: "0123456" }, { fix });
  expect(await runCheck(project, "node --test", fix)).toMatchObject({
    result: "blocked",
    reason: expect.stringMatching(/no sandbox/),
  });
  expect(await proveLesson(project, lesson)).toMatchObject({ verdict: "blocked", checks: [] });
  commit(dir, { "hearsay/lessons/a.yaml": JSON.stringify(lesson) });
  expect((await proveLesson(project, lesson))?.verdict).toBe("pass");
  expect((await runCheck(project, "node --test", fix)).result).toBe("pass");
});

test("the commits may exist only as stored attempts", async () => {
  const loop = await acceptedTask({ worker: [offers({ "README.md": "Fixed" }), offers(FIX)] });
  await loop.run();
  const [faulty, fix] = (await loop.task()).attempts.map(({ head }) => String(head).slice(0, 10));
  expect(() => git(loop.dir, "cat-file", "-e", String(faulty))).toThrow();
  const lesson = lessonWith("node --test test/spaces.test.js", { faulty, fix });
  expect((await proveLesson(await loop.session().project(), lesson, { byPerson: true }))?.verdict).toBe("pass");
});
