import { expect, test } from "vitest";
import { Checks } from "../../src/core/config/config.ts";
import { listSuiteConfigs, selectSuitesForChange } from "../../src/verify/proof/suite-config.ts";

test.for([
  [["web/a.js"], "web"],
  [["web/a.js", "README.md"], "web"],
  [["proto/v1/.a.proto"], "api"],
  [["website/a.js"], "web api"],
  [["web/a.js", "Makefile"], "web api"],
  [["docs/guide.md"], ""],
] as const)("a change to %j runs: %s", ([changed, expected]) => {
  const plans = listSuiteConfigs(Checks.parse({ suites: [{ cwd: "web" }, { cwd: "api", paths: ["api", "proto/*"] }] }));
  expect(
    selectSuitesForChange(plans, changed)
      .map(({ name }) => name)
      .join(" "),
  ).toBe(expected);
});

test.for([[[{ cwd: "../web" }]], [[{ cwd: "/web" }]], [[{ cwd: "web" }, { cwd: "web/" }]], [[]]])(
  "the suites %j are refused",
  ([suites]) => expect(Checks.safeParse({ suites }).success).toBe(false),
);
