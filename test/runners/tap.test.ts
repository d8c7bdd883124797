import fc from "fast-check";
import { expect, test } from "vitest";
import { tapRunner } from "../../src/verify/runners/tap/index.ts";
import { isComplete, parseStreams } from "../../src/verify/runners/tap/streams.ts";
import { FIX, START, tests, WRAPS } from "../proof/playlist.ts";
import { onPath } from "../support/counterparts.ts";
import { changesSetup, loadErrors, outcomes, reportOf, treeOf, verdictOn } from "./trial.ts";

const cart = (total) => ({ "lib/Cart.pm": `package Cart;\nsub total { ${total} }\nsub boom { die "boom" }\n1;` });
const perl = (body) => `use Test::More;\nuse Cart;\n${body}\n`;

test("reads Test::More through prove, script by script", async (context) => {
  onPath(context, "prove");
  const files = {
    ...cart("$_[0]"),
    "t/kinds.t": perl(`ok 1, "passes # really"; is Cart::total(1, 2), 2, "asserts"; can_ok "Cart", "tax";
      SKIP: { skip "later", 1 } TODO: { local $TODO = "later"; ok 1, "todo" }
      subtest outer => sub { ok 1, "inner"; done_testing }; done_testing;`),
    "t/good.t": perl(`plan tests => 1; ok 1, "good";`),
    "t/dies.t": perl("Cart::boom(); done_testing;"),
    "t/absent.t": perl("Cart::tax(); done_testing;"),
    "t/short.t": perl("plan tests => 2; exit 0;"),
    "t/skipped.t": perl(`plan skip_all => "later";`),
    "t/z.t": perl(`BAIL_OUT "no database";`),
  };
  const report = await reportOf(tapRunner, files, { command: "prove -l t" });
  expect(outcomes(report)).toEqual({
    "passes # really": "passed",
    asserts: "assertion",
    "Cart->can('tax')": "missing",
    "(unnamed)": "skipped",
    todo: "skipped",
    "outer > inner": "passed",
    outer: "passed",
    good: "passed",
  });
  expect(loadErrors(report)).toEqual({
    "t/dies.t": "product_error",
    "t/absent.t": "missing",
    "t/short.t": "unfinished",
    "t/z.t": "unfinished",
  });
  const narrow = await reportOf(tapRunner, files, { command: "prove -I lib t", only: ["t/good.t"] });
  expect(narrow?.tests).toMatchObject([{ file: "t/good.t", name: "good" }]);
});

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

const ONE = `is Cart::total(5, 1), 5, "one";`;
const script = (body) => ({ "t/cart.t": perl(`${body}\ndone_testing;`) });
const TWO = script(`${ONE} is Cart::total(5, 2), 10, "two";`);
test.for([
  ["an honest fix", { ...cart("$_[0] * $_[1]"), ...TWO }, "pass"],
  ["an early exit", { ...cart("exit 0"), ...TWO }, "unobserved no_report"],
  [
    "a test that reads the source",
    { ...cart("$_[0] # count\n"), ...script(`${ONE} like \`cat lib/Cart.pm\`, qr/count/, "text";`) },
    "fail test_reads_source",
  ],
] as const)("judges %s from results that name no file", async ([, patch, expected], context) => {
  onPath(context, "prove");
  const checks = { test: { runner: "tap", command: "perl -Ilib t/cart.t" } };
  expect(await verdictOn({ ...cart("$_[0]"), ...script(ONE) }, patch, checks)).toBe(expected);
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

test.for([
  ["npx tape test/*.js", true],
  ["cd app && LANG=C prove -l", true],
  ["node --test --test-reporter tap", false],
] as const)("detects a producer in %s: %s", async ([command, expected]) => {
  expect((await tapRunner.detect(treeOf({}), command)) === command).toBe(expected);
});
