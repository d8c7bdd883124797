import { expect, test } from "vitest";
import { tapRunner } from "../../src/verify/runners/tap/index.ts";
import { onPath } from "../support/counterparts.ts";
import { loadErrors, outcomes, reportOf, verdictOn } from "./trial.ts";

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
