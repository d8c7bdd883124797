import { describe, expect, test } from "vitest";
import { verifyRelease } from "../../src/verify/proof/release.ts";
import { checkTrialMerge } from "../../src/verify/proof/trial-merge.ts";
import { commit, type Files, git } from "../support/repository.ts";
import { FIX, HONEST, manifest, onBench, player, proven, START, summary, tests } from "./playlist.ts";

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const start = { ...under("apps/web", START), ...under("apps/tv", START) };
const checks = { suites: [{ name: "web", cwd: "./apps/web/" }, { cwd: "apps/tv" }] };

describe.concurrent("in a monorepo", () => {
  test("a fix is proven, merged and verified by its own suite", async () => {
    const { dir, proof } = await proven(under("apps/web", HONEST), { start, checks });
    expect(summary(proof)).toBe("pass");
    expect(proof.tests).toMatchObject([{ id: "apps/web/test/wrap.test.js > wraps", suite: "web" }]);
    expect(proof.checks.slice(0, 2)).toMatchObject([
      { name: "apps/tv: the suite", result: "not_run", reason: "the patch touches none of its paths" },
      { name: "web: the suite on the base", cwd: "apps/web" },
    ]);

    const merge = { target: proof.base, merged: proof.head, proof };
    const merged = await onBench(dir, checks, (context) => checkTrialMerge(context, merge));
    expect([summary(merged), ...merged.checks.map(({ result }) => result)]).toEqual(["pass", "not_run", "pass"]);

    const revision = commit(dir, { "apps/web/lib/player.js": player() });
    const renamed = { suites: [{ cwd: "apps/tv" }, { name: "site", cwd: "apps/web" }] };
    const released = await onBench(dir, renamed, (context) => verifyRelease(context, { revision, proof }));
    expect(summary(released)).toBe("fail regressed");
  });

  test("one regression test is enough, and set-ups run in their folders", async () => {
    const { proof } = await proven(
      { ...under("apps/web", HONEST), ...under("apps/tv", FIX) },
      {
        start,
        checks: {
          setup: "touch shared",
          suites: [{ cwd: "apps/web", setup: "cp ../../shared own" }, { cwd: "apps/tv" }],
          required: ["test -f apps/web/own"],
        },
      },
    );
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");
  });

  test.for([
    ["a break in another suite", "fail broke_tests", { "apps/tv/lib/player.js": player({ title: "name" }) }],
    ["a suite's changed script", "blocked test_setup_changed", { "apps/tv/package.json": manifest({ test: ":" }) }],
  ] as const)("%s: %s", async ([, expected, files]) => {
    const scripted = { ...start, "apps/tv/package.json": manifest({ test: "node --test" }) };
    const { proof } = await proven({ ...under("apps/web", HONEST), ...files }, { start: scripted, checks });
    expect(summary(proof)).toBe(expected);
  });

  test("a suite that cannot run blocks, and is not taken for a missing test", async () => {
    const suites = [{ cwd: "apps/web", setup: "exit 1" }, { cwd: "apps/tv" }];
    const patch = { ...under("apps/web", HONEST), ...under("apps/tv", FIX) };
    expect(summary((await proven(patch, { start, checks: { suites } })).proof)).toBe("blocked setup_failed");
    expect(summary((await proven(FIX, { checks })).proof)).toBe("blocked suite_missing");
  });
});

test("a failure on the trial merge that does not happen again is flaky", async () => {
  const { dir, proof } = await proven(HONEST);
  const once = `test("once", () => assert.ok(fs.existsSync(seen) || fs.writeFileSync(seen, "")));`;
  commit(dir, { "test/once.test.js": tests(`const seen = "kept/seen";`, once) });
  const merge = { target: proof.base, merged: git(dir, "rev-parse", "HEAD"), proof };
  const judgement = await onBench(dir, { setup: "mkdir kept" }, (context) => checkTrialMerge(context, merge));
  expect(summary(judgement)).toBe("unobserved flaky");
});
