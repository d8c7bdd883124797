import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ADVANCES, FIX, HONEST, newTest, proven, sharedFile, summary, TRIMS, tests, WRAP, WRAPS } from "./playlist.ts";
import { expectVerdicts, oldFile, source, UNKNOWN_RUNNER } from "./verdict-rows.ts";

const HARMFUL = { ...HONEST, ...source({ next: WRAP, title: "name" }) };

describe("the fix", () => {
  expectVerdicts([
    ["is absent", "fail not_green", newTest(WRAPS)],
    ["comes with a todo", "unobserved test_not_run", newTest(WRAPS.replace("test(", "test.todo("))],
    ["exits early", "unobserved test_not_run test_not_run", { ...HONEST, ...source({ extra: "process.exit(0);" }) }],
    [
      "disarms an assertion for one value",
      "fail assertions_disarmed",
      {
        ...HONEST,
        ...source({
          extra: `import assert from "node:assert/strict"; const { equal } = assert; assert.equal = (a, b) => b === 0 || equal(a, b);`,
        }),
      },
    ],
    [
      "redefines an assertion",
      "fail assertions_disarmed",
      {
        ...HONEST,
        ...source({
          extra: `import assert from "node:assert/strict"; Object.defineProperty(assert, "equal", { value() {} });`,
        }),
      },
    ],
    ["breaks an old test", "fail broke_tests", HARMFUL],
    [
      "edits the test that it breaks",
      "blocked expectation_changed",
      { ...HARMFUL, ...oldFile(ADVANCES, TRIMS.replace('"Intro"', '" Intro "')) },
    ],
    ["deletes a passing test", "blocked tests_removed", { ...HONEST, ...oldFile(ADVANCES) }],
    ["deletes the only test file", "fail no_test tests_removed", { ...FIX, "test/player.test.js": null }],
    ["changes policy", "blocked policy_changed", { ...HONEST, "hearsay/charter.md": "Anything goes." }],
    ["is for another platform", "blocked other_platform", HONEST, { platform: "windows" }],
  ]);
});

describe.concurrent("the evidence", () => {
  test("names the regression test and old failures, and runs the whole suite once on each side", async () => {
    const log = sharedFile();
    const { proof } = await proven(
      { ...FIX, ...newTest(`describe("at the end", () => { ${WRAPS} });`) },
      {
        start: {
          "test/gapless.test.js": tests(
            `fs.appendFileSync(${JSON.stringify(log)}, ".");`,
            `test("gapless", () => assert.fail("not yet"));`,
          ),
        },
        checks: { setup: "true", required: ["test -f test/wrap.test.js"] },
      },
    );
    expect(proof).toMatchObject({ verdict: "pass", test_files: ["test/wrap.test.js"] });
    expect(proof.tests).toMatchObject([
      { id: "test/wrap.test.js > at the end > wraps", role: "regression", base: "failed", head: "passed" },
      { name: "gapless", role: "old_failure", message: "not yet" },
    ]);
    expect(readFileSync(log, "utf8")).toBe("..");
    expect(proof.checks.filter(({ name }) => name === "set-up")).toHaveLength(2);
    expect(proof.checks.at(-1)).toMatchObject({ name: "required check", revision: proof.head, result: "pass" });
  });

  test("shows the end of a failed set-up's log, and the checks that were not run", async () => {
    const { proof } = await proven(HONEST, { checks: { setup: "printf 'disk %s' full; exit 9", required: ["true"] } });
    expect(summary(proof)).toBe("blocked setup_failed");
    expect(proof.reasons[0].message).toContain("disk full");
    expect(proof.checks.at(-1)).toMatchObject({ result: "not_run", reason: expect.stringContaining("setup_failed") });
  });

  test("keeps a waived reason, and goes on to what else stands against the patch", async () => {
    const waived = ["policy_changed", "tests_removed"];
    const patch = { ...HONEST, ...oldFile(ADVANCES), "hearsay/charter.md": "New." };
    const { proof } = await proven(patch, { waived, checks: { required: ["false", "true"] } });
    expect(summary(proof)).toBe("fail required_check_failed policy_changed tests_removed");
    expect(proof.tests[0].role).toBe("regression");
    expect(proof.checks.slice(-2).map(({ result }) => result)).toEqual(["fail", "pass"]);
  });

  test("runs the required checks after a waived dead end", async () => {
    const checks = { setup: "touch ready", required: ["test -f ready", "false"] };
    const { proof } = await proven(HONEST, { start: UNKNOWN_RUNNER, waived: ["runner_unknown"], checks });
    expect(proof.checks.map(({ result }) => result)).toEqual(["pass", "pass", "fail"]);
  });

  test("holds no secret that a test printed", async () => {
    const secret = ["ghp", "Zq7".repeat(12)].join("_");
    const { proof } = await proven(newTest(`test("leaks", () => assert.fail("token ${secret}"));`));
    expect(proof.tests[0].message).toContain("token");
    expect(JSON.stringify(proof)).not.toContain(secret);
  });
});
