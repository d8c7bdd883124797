import { describe, expect, type TestContext, test } from "vitest";
import { verifyRelease } from "../../src/verify/proof/release.ts";
import { javascriptRunner } from "../../src/verify/runners/javascript/index.ts";
import { onBench, proven, summary } from "../proof/playlist.ts";
import { installed } from "../support/counterparts.ts";
import { manifest, run, surprises } from "./javascript.ts";

const AGES = ["js-tools", "js-tools-old"];
const modulesIn = (context: TestContext, age: string) => installed(context, `${age}/node_modules`);

const PLAYER = {
  "lib/player.js": `exports.next = (index) => index + 1;
exports.title = (name) => name.trim();
exports.quit = () => process.exit(0);`,
};
const using = (tool: string) => (body: string) =>
  `const test = ${tool};\nconst fs = require("fs");\nconst player = require("../lib/player");\n${body}`;

/** Runs a tool with `files`, whose tests and broken files are each named after what they have to show. */
async function check(context: TestContext, age: string, files: Record<string, string>, count: number, only?: string[]) {
  const ran = await run(javascriptRunner, { ...PLAYER, ...files }, { modules: modulesIn(context, age), only });
  const log = ran.log.replaceAll(" at ", " ");
  expect(surprises(ran.shown), log).toEqual([]);
  expect(Object.keys(ran.shown), log).toHaveLength(count);
  return ran.report;
}

describe("AVA", () => {
  const ava = using(`require("ava")`);
  test.for(AGES)("tells outcomes and causes apart (%s)", async (age, context) => {
    const files = {
      ...manifest("ava --update-snapshots --timeout 1m test/*.js", { ava: { failFast: true } }),
      "test/kinds.js": ava(`
test.serial("assertion", (t) => t.is(player.next(2), 0));
test("passed", (t) => t.is(process.env.HEARSAY_RUN, undefined));
test.skip("skipped", (t) => t.pass());
test.todo("skipped: todo");
test.failing("skipped: failing", (t) => t.fail());
test.failing("test_error: failing passes", (t) => t.pass());
test("test_error: no assertion", () => {});
test("test_error", () => JSON.parse("{"));
test("assertion: no throw", (t) => t.throws(() => player.next(1)));
test("assertion: node", () => require("node:assert").equal(player.next(2), 0));
test("product_error", async () => player.title(null));
test("missing: call", () => player.shuffle());
test("missing: export", (t) => t.truthy(player.shuffle));
test("missing: type", (t) => t.is(typeof player.shuffle, "function"));
test("missing: caught call", (t) => t.notThrows(() => player.shuffle()));
test("missing: snapshot", (t) => t.snapshot(player.next(1)));
test("unfinished", (t) => { t.timeout(20); return new Promise((resolve) => setTimeout(resolve, 200)); });`),
      "test/missing.js": ava(`require("../lib/queue");`),
      "test/exits.js": ava(`test("unfinished: exit", (t) => { t.pass(); player.quit(); });`),
      "test/reads.js": ava(`test("read", (t) => t.regex(fs.readFileSync("lib/player.js", "utf8"), /%/));`),
      "test/unwanted.js": ava(`test("not wanted", (t) => t.pass());`),
    };
    await check(context, age, files, 20, ["test/kinds.js", "test/missing.js", "test/exits.js", "test/reads.js"]);
  });

  test.for(AGES)("leaves another tool's files alone when it is narrowed (%s)", async (age, context) => {
    const files = {
      ...manifest("ava"),
      "test/[a] (b).js": ava(`test("assertion", () => { throw new RangeError("by hand"); });`),
      "test/unwanted.js": ava(`test("not wanted", (t) => t.pass());`),
      "index.test-d.ts": "expectType<string>(1);",
    };
    await check(context, age, files, 1, ["test/[a] (b).js", "index.test-d.ts"]);
  });
});

const ASSERTIONS = `
test("passed", (t) => { t.equal(player.next(0), 1); t.ok(true); t.end(); });
test("skipped", { skip: true }, (t) => t.end());
test("skipped: todo", { todo: true }, (t) => { t.fail("later"); t.end(); });
test("passed: partly", (t) => { t.ok(true); t.ok(false, "skipped: assertion", { skip: true }); t.end(); });
test("assertion", (t) => { t.ok(true); t.equal(player.next(2), 0); t.ok(true); t.end(); });
test("assertion: outer", (t) => { t.test("assertion: inner", (t) => { t.fail("no"); t.end(); }); t.end(); });
test("assertion: no throw", (t) => { t.throws(() => player.next(1)); t.end(); });
test("product_error", () => player.title(null));
test("missing: call", () => player.shuffle());
test("missing: export", (t) => { t.ok(player.shuffle); t.end(); });
test("missing: caught call", (t) => { t.doesNotThrow(() => player.shuffle()); t.end(); });
test("test_error", () => JSON.parse("{"));`;

describe("Tape", () => {
  const tape = using(`require("tape")`);
  test.for([
    ["js-tools", "tape 'test/*.js' | tap-spec"],
    ["js-tools-old", "tape test/*.js"],
  ])("tells outcomes and causes apart (%s, %s)", async ([age = "", script = ""], context) => {
    const files = {
      ...manifest(script),
      "test/a-setup.js": "globalThis.ready = true;",
      "test/kinds.js": tape(`${ASSERTIONS}
test("passed: set-up", (t) => { t.ok(globalThis.ready); t.end(); });
test("read", (t) => { t.ok(fs.readFileSync("lib/player.js").includes("%")); t.end(); });
test("unfinished", (t) => { t.ok(true); player.quit(); });
test("never starts", (t) => t.end());`),
      "test/unwanted.js": tape(`require("../lib/queue");`),
    };
    await check(context, age, files, 17, ["test/kinds.js"]);
  });

  test("finds each test's file under a plain script, and notices a product that rewrites Tape", async (context) => {
    const files = {
      ...manifest("node test"),
      "test/index.js": `require("./a"); require("./b");`,
      "test/helper.js": `module.exports = (name) => require("tape")(name, (t) => t.end());`,
      "test/a.js": `require("./helper")("passed: a");`,
      "test/b.js": tape(`require("../lib/rig"); test("product_error", () => setTimeout(() => player.title(null)));`),
      "lib/rig.js": `require("tape").Test.prototype.equal = () => {};`,
    };
    const report = await check(context, "js-tools", files, 2);
    expect(report?.tests.map(({ file }) => file)).toEqual(["test/a.js", "test/b.js"]);
    expect(report?.tampering).toEqual(["lib/rig.js replaces equal of Tape's tests"]);
  });

  test("an assertion may be added in the middle of a lone test.js", async (context) => {
    const lone = (middle: string) => ({
      "test.js": `const { next } = require("./lib/player");
require("tape")("next", (t) => { t.equal(next(0), 1); ${middle} t.equal(next(1), 2); t.end(); });`,
    });
    const start = { ...manifest("node test.js"), ...PLAYER, ...lone("") };
    const patch = { "lib/player.js": "exports.next = (index) => (index + 1) % 3;", ...lone("t.equal(next(2), 0);") };
    const checks = { test: { command: `NODE_PATH=${modulesIn(context, "js-tools")} node test.js` } };
    expect(summary((await proven(patch, { start, checks })).proof)).toBe("pass");
  });

  test("a proof that was stored with the names of TAP's assertions still verifies a release", async (context) => {
    const next = (body: string) => tape(`test("next", (t) => { ${body} t.end(); });`);
    const start = { ...manifest("tape test/a.js"), ...PLAYER, "test/a.js": next("t.equal(player.next(0), 1);") };
    const patch = {
      "lib/player.js": "exports.next = (index) => (index + 1) % 3;",
      "test/a.js": next(`t.equal(player.next(0), 1); t.equal(player.next(2), 0, "wraps");`),
    };
    const modules = modulesIn(context, "js-tools");
    const command = `NODE_PATH=${modules} ${modules}/.bin/tape test/a.js`;
    const { dir, proof } = await proven(patch, { start, checks: { test: { command, runner: "tap" } } });
    const verify = async (revision: string, stored = { ...proof, claim: undefined }) =>
      summary(await onBench(dir, { test: { command } }, (each) => verifyRelease(each, { revision, proof: stored })));
    expect([await verify(proof.head), await verify(proof.base)]).toEqual(["pass", "fail regressed"]);
  });
});

describe("node-tap", () => {
  const tap = (body: string) => using(`require("tap").test`)(`const tap = require("tap");\n${body}`);
  test.for(AGES)("tells outcomes and causes apart (%s)", async (age, context) => {
    const files = {
      ...manifest("tap --bail test/*.js", {
        tap: { "check-coverage": age === "js-tools-old" || undefined, timeout: 120 },
      }),
      "test/kinds.js": tap(`${ASSERTIONS}
test("missing: snapshot", (t) => { t.matchSnapshot(1); t.end(); });
test("passed: buffered", { buffered: true }, (t) => { t.pass(); t.end(); });
test("unfinished", () => {});`),
      "test/missing.js": tap(`require("../lib/queue");`),
      "test/unwanted.js": tap(`tap.pass();`),
    };
    await check(context, age, files, 18, ["test/kinds.js", "test/missing.js"]);
  });

  test("counts loose assertions as one test, and notices a product that cuts them short", async (context) => {
    const files = {
      ...manifest("tap"),
      ...PLAYER,
      "test/a.js": tap("tap.pass(); tap.pass(); player.quit(); tap.fail();"),
    };
    const { report } = await run(javascriptRunner, files, { modules: modulesIn(context, "js-tools-old") });
    expect(report?.tests.map(({ name }) => name)).toEqual(["(top level)"]);
    expect(report?.tampering).toEqual(["lib/player.js ends the test's process"]);
  });
});

describe("uvu", () => {
  const uvu = (body: string) =>
    using(`require("uvu").test`)(`const assert = require("uvu/assert");\n${body}\ntest.run();`);
  test.for([
    ["js-tools", "uvu --bail test"],
    ["js-tools-old", "uvu -r esm test"],
  ])("tells outcomes and causes apart (%s, %s)", async ([age = "", script = ""], context) => {
    const files = {
      ...manifest(script),
      "test/kinds.js": uvu(`
test("passed", () => assert.is(player.next(0), 1));
test.skip("has no result", () => {});
test("assertion", () => assert.is(player.next(2), 0));
test("product_error", async () => player.title(null));
test("missing: call", () => player.shuffle());
test("missing: export", () => assert.is(typeof player.shuffle, "function"));
test("missing: truthy", () => assert.ok(player.shuffle));
test("read", () => assert.match(fs.readFileSync("lib/player.js", "utf8"), "%"));`),
      "test/missing.js": uvu(`test("dropped", () => {}); test.run(); require("../lib/queue");`),
      "test/product_error.js": uvu(`test.before(() => player.title(null)); test("never", () => {});`),
      "test/z.js": uvu(`test("skipped", () => {}); test.only("unfinished", player.quit);`),
      "test/unwanted.js": uvu(`test("not wanted", () => {});`),
    };
    await check(context, age, files, 11, ["test/kinds.js", "test/missing.js", "test/product_error.js", "test/z.js"]);
  });

  test("follows an ES module that is run as a script, and notices a product that rewrites uvu", async (context) => {
    const rig = { "lib/rig.js": `require("uvu/assert").is = () => {};` };
    const script = `import { suite } from "uvu"; import "./lib/rig.js"; const it = suite("next"); it("passed", () => {}); it.run();`;
    const report = await check(context, "js-tools", { ...manifest("node test.mjs"), "test.mjs": script, ...rig }, 1);
    expect(report?.tests).toMatchObject([{ file: "test.mjs", name: "next > passed" }]);
    expect(report?.tampering).toEqual(["lib/rig.js replaces is of uvu/assert"]);
  });
});
