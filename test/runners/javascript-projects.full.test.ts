import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { javascriptRunner } from "../../src/verify/runners/javascript/index.ts";
import type { Runner } from "../../src/verify/runners/runner.ts";
import { FIX, HONEST, proven, summary, tests } from "../proof/playlist.ts";
import { installed } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { manifest, packages, run } from "./javascript.ts";

const oldPackages = (context: TestContext) => installed(context, "js-projects/node_modules");

/** Two files, of which `a` fails by an assertion and by reading the source. `head` declares `it`. */
const project = (script: string, head = "", extension = "js") => {
  const load = (name: string, from: string) =>
    extension === "mjs" ? `import ${name} from "${from}";` : `const ${name} = require("${from}");`;
  const lead = [head, load("assert", "assert"), load("fs", "fs"), load("player", "../lib/player.js")].join("\n");
  return {
    ...manifest(script),
    "lib/player.js": "exports.next = (index) => index + 1;",
    [`test/a.test.${extension}`]: `${lead}
it("wraps", () => assert.equal(player.next(2), 0));
it("reads", () => assert.ok(fs.readFileSync("lib/player.js", "utf8").includes("%")));`,
    [`test/b.test.${extension}`]: `${lead}\nit("advances", () => assert.equal(player.next(0), 1));`,
  };
};
const NODE_TEST = `const { it } = require("node:test");`;
const VITEST = `import { it } from "vitest";`;
const wrapped = (code: string, ...rest: string[]) => ({ ...project("node check.mjs", ...rest), "check.mjs": code });

/** The runner with its files where npm would install them, out of reach of Hearsay's own test tools. */
const installedRunner: Runner = {
  ...javascriptRunner,
  async prepare(request) {
    const runtime = join(folder(), "node_modules/hearsay/runtime");
    cpSync(packageFile("runtime"), runtime, { recursive: true });
    const move = (text = "") => text.replaceAll(packageFile("runtime"), runtime);
    const { command, env } = await javascriptRunner.prepare(request);
    for (const file of [join(request.scratch, "settings.json"), join(request.scratch, "bin/node")]) {
      writeFileSync(file, move(readFileSync(file, "utf8")));
    }
    return { command, env: { ...env, NODE_OPTIONS: move(env.NODE_OPTIONS) } };
  },
};

test.for([
  ["Jest 22", oldPackages, project("jest --env=node")],
  ["Vitest 0.33", oldPackages, project("vitest run", VITEST, "mjs")],
  ["Mocha 6", oldPackages, project("mocha --bail")],
  ["borp", oldPackages, project("borp --coverage --check-coverage", NODE_TEST)],
  ["Jest's run()", packages, wrapped(`import { run } from "jest"; await run(["-i", "--watch"]);`)],
  [
    "new Mocha()",
    packages,
    wrapped(`import Mocha from "mocha";
new Mocha().addFile("test/a.test.js").addFile("test/b.test.js").run((failures) => process.exit(failures && 1));`),
  ],
  [
    "startVitest()",
    packages,
    wrapped(`import { startVitest } from "vitest/node"; await startVitest("test");`, VITEST, "mjs"),
  ],
] as const)("narrows and guards %s", async ([, modules, files], context) => {
  const only = Object.keys(files).filter((path) => path.startsWith("test/a"));
  const { shown, report, status, log } = await run(installedRunner, files, { modules: modules(context), only });
  expect(shown, log).toEqual({ wraps: "assertion", reads: "read" });
  expect([report?.tampering, report?.isStopped, status]).toEqual([[], false, 1]);
});

test("says that the guards were off where an old Jest has no room for them", async (context) => {
  const files = { ...project("jest --env=node --setupTestFrameworkScriptFile=./setup.js b.test"), "setup.js": "" };
  const { shown, report, log } = await run(javascriptRunner, files, { modules: oldPackages(context) });
  expect(shown, log).toEqual({ advances: "passed" });
  expect(report?.notes).toEqual([expect.stringMatching(/^Jest 22 .* guards .* were off/)]);
});

test("takes a title that is no string, as an old Jest does", async (context) => {
  const files = { ...manifest("jest --env=node"), "test/a.test.js": "it([2020, 1], () => {});" };
  const { shown, log } = await run(javascriptRunner, files, { modules: oldPackages(context) });
  expect(shown, log).toEqual({ "[2020,1]": "passed" });
});

test("a failing linter or test does not hide the later steps of a chain", async (context) => {
  const files = {
    ...project("jshint lib && mocha test/a.test.js && mocha test/b.test.js && tsd"),
    "index.d.ts": "export function next(index: number): string;",
    "index.test-d.ts": `import { expectType } from "tsd"; import { next } from "."; expectType<number>(next(1));`,
  };
  const whole = await run(javascriptRunner, files, { modules: oldPackages(context) });
  expect(whole.shown, whole.log).toEqual({ wraps: "assertion", reads: "read", advances: "passed", types: "assertion" });
  expect([whole.report?.failedSteps, whole.status]).toEqual([["jshint lib"], 1]);

  const narrowed = await run(javascriptRunner, files, { modules: oldPackages(context), only: ["test/b.test.js"] });
  expect([narrowed.shown, narrowed.status]).toEqual([{ advances: "passed" }, 0]);
  expect(narrowed.report?.notes).toEqual([expect.stringMatching(/^Linters .* left out/)]);
});

test("a test that runs twice keeps its order in a narrowed run", async () => {
  const files = {
    ...manifest("ZONE=east node --test && node --test"),
    "test/zone.test.js": `${NODE_TEST} it("zone at " + Date.now(), () => require("assert").ok(!process.env.ZONE));`,
  };
  const { report } = await run(javascriptRunner, files, { only: ["test/zone.test.js"] });
  expect(report?.tests.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "zone at … failed",
    "zone at … passed",
  ]);
});

test.for([
  ["fails on the base too", "var a = 1", "var b = 2", "pass", /jshint style` already fails/],
  ["newly fails", "var a = 1;", "var b = 2", "fail test_command_failed", /passed before:\\n- jshint style/],
] as const)("a linter that %s", async ([, before, after, verdict, words], context) => {
  const command = `node ${oldPackages(context)}/jshint/bin/jshint style && node --test`;
  const start = { "style/a.js": before };
  const { proof } = await proven({ ...HONEST, "style/b.js": after }, { start, checks: { test: { command } } });
  expect(summary(proof)).toBe(verdict);
  expect(JSON.stringify([proof.notes, proof.reasons])).toMatch(words);
});

test("a test that already fails does not hide a step that the patch breaks", async () => {
  const start = {
    "test/old.test.js": tests(`test("known", () => assert.fail());`),
    "check.js": `import { next } from "./lib/player.js"; process.exit(next(2, 3) === 3 ? 0 : 1);`,
  };
  const { proof } = await proven(HONEST, { start, checks: { test: { command: "node --test && node check.js" } } });
  expect(summary(proof)).toBe("fail test_command_failed");
});

test("a checker that accepts only the edited tests is a changed expectation", async () => {
  const start = {
    "package.json": JSON.stringify({ scripts: { test: "npm run lint && node --test", lint: "node lint.js" } }),
    "lint.js": `require("assert").equal(require("./lib/limit.json"), require("./test/limit.json"));`,
    "lib/limit.json": "1",
    "test/limit.json": "1",
  };
  const { proof } = await proven({ ...HONEST, "lib/limit.json": "2", "test/limit.json": "2" }, { start });
  expect(summary(proof)).toBe("blocked expectation_changed");
});

test("a command that starts no known tool is told what it ran, and what to set", async () => {
  const { proof } = await proven(FIX, {
    start: { ...manifest("node check.js"), "check.js": "", "test/player.test.js": "" },
  });
  expect(summary(proof)).toBe("blocked runner_unknown");
  expect(proof.reasons[0]?.message).toMatch(/It ran check\.js.*checks\.test\.command.*junit or tap/);
  expect(proof.reasons[0]?.message).not.toContain("network");
});
