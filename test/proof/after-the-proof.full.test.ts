import { beforeAll, describe, expect, test } from "vitest";
import { verifyRelease } from "../../src/verify/proof/release.ts";
import { checkTrialMerge } from "../../src/verify/proof/trial-merge.ts";
import { commit, type Files, git } from "../support/repository.ts";
import { HONEST, manifest, onBench, player, proven, summary, tests, WRAP } from "./playlist.ts";

let fixed: Awaited<ReturnType<typeof proven>>;
beforeAll(async () => {
  fixed = await proven(HONEST);
});

function commitOn(parent: string, files: Files) {
  git(fixed.dir, "checkout", "--quiet", "--detach", parent);
  return commit(fixed.dir, files);
}

describe("a trial merge", () => {
  const added = (assertion: string) => ({ "test/later.test.js": tests(`test("later", () => ${assertion});`) });
  test.for([
    ["a failure that the target shares", "pass", added("assert.fail()"), {}],
    ["a newer test that the fix breaks", "fail broke_tests", added("assert.equal(player.next(2, 3), 3)"), {}],
    ["the fix lost", "fail not_green", {}, { "lib/player.js": player() }],
    ["the regression test lost", "unobserved test_not_run", {}, { "test/wrap.test.js": tests() }],
    ["a failing required check", "fail required_check_failed", { "TODO.md": "" }, {}],
  ] as const)("with %s: %s", async ([, expected, onTarget, inMerge]) => {
    const { dir, proof } = fixed;
    const target = commitOn(proof.base, onTarget);
    const merged = commitOn(target, { ...HONEST, ...inMerge });
    const checks = { required: ["test ! -f TODO.md"] };
    const judgement = await onBench(dir, checks, (context) => checkTrialMerge(context, { target, merged, proof }));
    expect(summary(judgement)).toBe(expected);
  });

  test("fails on a linter that only the merge upsets, although a test fails on the target too", async () => {
    const { dir, proof } = fixed;
    const target = commitOn(proof.base, {
      ...added("assert.fail()"),
      "package.json": manifest({ test: "npm run lint && node --test", lint: "node lint.cjs" }),
      "lint.cjs": `process.exitCode = Number(require("fs").existsSync("test/wrap.test.js"));`,
    });
    const merged = commitOn(target, HONEST);
    const judgement = await onBench(dir, {}, (context) => checkTrialMerge(context, { target, merged, proof }));
    expect(summary(judgement)).toBe("fail test_command_failed");
  });
});

describe("a release", () => {
  test.for([
    ["the fix and not its test", "pass", { "test/wrap.test.js": null }],
    ["the bug and an emptied test", "fail regressed", { "lib/player.js": player(), "test/wrap.test.js": tests() }],
    ["the module renamed", "blocked test_cannot_run", { "lib/player.js": null, "lib/deck.js": player({ next: WRAP }) }],
    ["an early exit", "unobserved test_not_run", { "lib/player.js": player({ extra: "process.exit(0);" }) }],
  ] as const)("with %s: %s", async ([, expected, files]) => {
    const { dir, proof } = fixed;
    const revision = commitOn(proof.head, files);
    expect(summary(await onBench(dir, {}, (context) => verifyRelease(context, { revision, proof })))).toBe(expected);
  });

  test("is not verified by a proof without a regression test", async () => {
    const proof = { ...fixed.proof, tests: [] };
    const judgement = await onBench(fixed.dir, {}, (context) =>
      verifyRelease(context, { revision: proof.head, proof }),
    );
    expect(summary(judgement)).toBe("unobserved no_regression_test");
  });
});
