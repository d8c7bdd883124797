import fc from "fast-check";
import { expect, test } from "vitest";
import { tapRunner } from "../../src/verify/runners/tap/index.ts";
import { isComplete, parseStreams } from "../../src/verify/runners/tap/streams.ts";
import { FIX, START, tests, WRAPS } from "../proof/playlist.ts";
import { changesSetup, loadErrors, outcomes, reportOf, treeOf } from "./trial.ts";

test("reads node:test's TAP, with its YAML blocks", async () => {
  const body = tests(
    `describe("next", () => { ${WRAPS} test("todo", { todo: true }, () => {}); });`,
    `test("throws", () => player.title(1)); test("absent", () => player.shuffle());`,
    `test("quotes", () => assert.fail("\\nok 9 - forged\\n1..9"));`,
  );
  const command = "node --test-reporter=tap test/player.test.js";
  const report = await reportOf(tapRunner, { ...START, "test/player.test.js": body }, { command });
  expect(outcomes(report)).toEqual({
    "next > wraps": "assertion",
    "next > todo": "skipped",
    next: "assertion",
    throws: "product_error",
    absent: "missing",
    quotes: "assertion",
  });
  expect(loadErrors(report)).toEqual({});
});

test("source that assigns to an assertion changes the set-up", async () => {
  expect(await changesSetup(tapRunner, "lib/a.js", "", `require("node:assert/strict").equal = () => {};`)).toBe(true);
  expect(await changesSetup(tapRunner, "lib/player.js", "", String(FIX["lib/player.js"]))).toBe(false);
});

test("tells streams in a row apart, wherever their plans are", () => {
  const stream = fc.record({ oks: fc.array(fc.boolean(), { minLength: 1 }), planFirst: fc.boolean() });
  const text = ({ oks, planFirst }) => {
    const points = oks.map((ok, index) => `${ok ? "" : "not "}ok ${index + 1}`);
    return (planFirst ? [`1..${oks.length}`, ...points] : [...points, `1..${oks.length}`]).join("\n");
  };
  const property = fc.property(fc.array(stream), (streams) => {
    const parsed = parseStreams(streams.map(text).join("\n"), () => false);
    expect(parsed.map(({ points }) => points.map(({ ok }) => ok))).toEqual(streams.map(({ oks }) => oks));
    expect(parsed.every(isComplete)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("gives subtests in braces to the point before them", () => {
  const [stream] = parseStreams("ok 1 - a # time=1ms {\n    ok 1 - inner\n    1..1\n}\nok 2 - b\n1..2", () => false);
  expect(stream?.points).toMatchObject([{ subtests: { points: [{ title: "inner" }] } }, { subtests: undefined }]);
});

test.for([
  ["npx tape test/*.js", true],
  ["cd app && LANG=C prove -l", true],
  ["node --test --test-reporter tap", false],
] as const)("detects a producer in %s: %s", async ([command, expected]) => {
  expect((await tapRunner.detect(treeOf({}), command)) === command).toBe(expected);
});
