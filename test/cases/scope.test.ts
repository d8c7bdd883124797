import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { planVerdict } from "../../src/core/cases/plan.ts";
import { VERDICTS } from "../../src/core/verdicts.ts";
import { Coverage } from "../../src/verify/cases/coverage.ts";
import { runInParallel } from "../../src/verify/cases/plan.ts";

const joined = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((each) => each.join("/"));

test("the index of patterns misses nothing that trying each one would find", () => {
  const patterns = fc.array(joined("a", "b", ".c", "*", "**", "a*", "{a,b}", "?", "[ab]"));
  const property = fc.property(patterns, joined("a", "b", "ab", ".c"), (all, path) => {
    const coverage = new Coverage<string>();
    for (const pattern of all) coverage.add(pattern, pattern);
    const expected = all.filter((pattern) => picomatch.isMatch(path, pattern, { dot: true }));
    expect(coverage.ownersOf(path)).toEqual(expect.arrayContaining(expected));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("a folder covers what is in it, and a route's brackets are taken as written", () => {
  const coverage = new Coverage<string>();
  for (const pattern of ["./src/a/", "app/(shop)/[id]/**", "src/*.css"]) coverage.add(pattern, pattern);
  const counts = ["src/a/x.js", "src/ab.js", "app/(shop)/[id]/page.tsx", "src/b/x.css"].map(
    (path) => coverage.ownersOf(path).length,
  );
  expect(counts).toEqual([1, 0, 1, 0]);
});

test("adding a case never makes a plan with cases stronger", () => {
  const strength = ["fail", "blocked", "partial", "pass"];
  const result = fc.record({
    verdict: fc.constantFrom(...VERDICTS),
    priority: fc.constantFrom("P0", "P1", "P2", "P3"),
  });
  const property = fc.property(fc.array(result, { minLength: 1 }), result, (cases, added) => {
    expect(strength.indexOf(planVerdict([...cases, added]))).toBeLessThanOrEqual(strength.indexOf(planVerdict(cases)));
    expect(planVerdict(cases) === "pass").toBe(cases.every(({ verdict }) => verdict === "pass"));
  });
  fc.assert(property, { seed: 4 });
});

test("work runs side by side up to the limit, but never beside work with the same need", async () => {
  const items = [["db"], ["db"], [], [], ["db"], []];
  const active = new Set<string[]>();
  let most = 0;
  const results = await runInParallel(
    items,
    3,
    (needs) => needs,
    async (needs) => {
      active.add(needs);
      most = Math.max(most, active.size);
      expect([...active].flat().length).toBeLessThan(2);
      await sleep(1);
      active.delete(needs);
      return needs;
    },
  );
  expect([results, most]).toEqual([items, 3]);
});
