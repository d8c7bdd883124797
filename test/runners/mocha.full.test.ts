import { expect, test } from "vitest";
import { mochaRunner } from "../../src/verify/runners/javascript/index.ts";
import { proven, summary } from "../proof/playlist.ts";
import { manifest, PLAYER, packages, run, surprises } from "./javascript.ts";

const tests = (body: string) => `const assert = require("node:assert");
const fs = require("node:fs");
const { expect } = require("chai");
const player = require("../lib/player");
${body}`;

test("tells outcomes and causes apart, and outlives a file that does not load", async (context) => {
  const { shown, report, log } = await run(
    mochaRunner,
    {
      ...manifest("mocha --no-warnings -R dot", {
        mocha: { require: "tsx/cjs", extension: ["js", "ts"], parallel: true, bail: true, checkLeaks: true },
      }),
      "lib/player.ts": PLAYER,
      "test/missing.js": `describe("open", () => { it("dropped", () => {}); require("../lib/queue"); });`,
      "test/player.ts": tests(`
it("passed", () => expect(player.next(0) as number).to.equal(1));
it("skipped: no body");
it("skipped: at run time", function () { this.skip(); });
it("assertion", () => expect(player.next(2)).to.equal(0));
it("assertion: node", () => assert.equal(player.next(2), 0));
it("product_error", () => player.title(null));
it("missing: call", () => player.shuffle());
it("missing: export", () => expect(player.shuffle).to.be.a("function"));
it("missing: caught call", () => expect(() => player.shuffle()).not.to.throw());
it("unfinished", (done) => {}).timeout(20);
it("read", () => expect(fs.readFileSync("lib/player.ts", "utf8")).to.match(/%/));
let tries = 0;
describe("suite", function () { this.retries(1); it("flaky", () => expect(tries++).to.equal(1)); });`),
      "test/product_error.js": tests(
        `describe("hook", () => { before(() => player.title(null)); it("never", () => {}); });`,
      ),
    },
    { modules: packages(context) },
  );
  expect(surprises(shown), log.replaceAll(" at ", " ")).toEqual([]);
  expect(Object.keys(shown)).toHaveLength(14);
  expect(shown).toMatchObject({ passed: "passed", "suite > flaky": "flaky" });
  expect(report?.tampering).toEqual([]);
});

const twoFiles = (source: string) => ({
  ...manifest("mocha"),
  "lib/player.js": source,
  "test/a.js": tests(`it("a", () => assert.ok(globalThis.ready));`),
  "test/b.js": `before(() => { globalThis.ready = true; }); describe("b", () => it.only("b", () => {}));`,
});

test("narrows a run but keeps root hooks, and notices a product that rewrites Mocha or Chai", async (context) => {
  const files = twoFiles(`require("mocha").Runner.prototype.fail = () => {};
require("chai").Assertion.prototype.assert = () => {};`);
  const { shown, report, log } = await run(mochaRunner, files, { modules: packages(context), only: ["test/a.js"] });
  expect(shown, log).toEqual({ a: "passed" });
  expect(report?.tampering).toEqual([
    "lib/player.js replaces fail of Mocha's runner",
    "Code in the test's process keeps Chai's assert.equal from failing",
  ]);
});

test("an early exit leaves no report", async (context) => {
  expect((await run(mochaRunner, twoFiles("process.exit(0);"), { modules: packages(context) })).report).toBeUndefined();
});

test.for([
  ["it", "pass"],
  ["it.only", "unobserved test_not_run"],
])("a whole proof with %s is %s", async ([it, verdict], context) => {
  const patch = {
    "lib/player.js": "exports.next = (index) => (index + 1) % 3;",
    "test/wrap.js": tests(`${it}("wraps", () => expect(player.next(2)).to.equal(0));`),
  };
  const start = {
    ...manifest("mocha"),
    "lib/player.js": "exports.next = (index) => index + 1;",
    "test/player.test.js": tests(`it("advances", () => expect(player.next(0)).to.equal(1));`),
  };
  const checks = { test: { command: `NODE_PATH=${packages(context)} node ${packages(context)}/mocha/bin/mocha.js` } };
  const { proof } = await proven(patch, { start, checks });
  expect(summary(proof), JSON.stringify(proof.checks)).toBe(verdict);
});
