import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { prove } from "../../src/verify/proof/prove.ts";
import { commit, type Files, folder, git, repository } from "../support/repository.ts";
import { ADVANCES, HONEST, onBench, player, START, sharedFile, summary, tests, WRAP } from "./playlist.ts";

describe.concurrent("a second proof on the same base", () => {
  function prover(start: Files, patch: Files) {
    const dir = repository({ ...START, ...start });
    const claim = { base: git(dir, "rev-parse", "HEAD"), head: commit(dir, patch), kind: "bug" } as const;
    const cacheDir = folder();
    return (checks = {}) => onBench(dir, checks, (context) => prove({ ...context, cacheDir }, claim));
  }
  const onBase = ({ checks }) =>
    checks.filter(({ name }) => name.includes("on the base")).map(({ cached_at }) => (cached_at ? "cached" : "run"));
  /** A test that also fails while the file `outage` exists. */
  const weatherBound = (outage: string) => ({
    "test/player.test.js": tests(
      ADVANCES,
      `test("trims", () => assert.ok(!fs.existsSync(${JSON.stringify(outage)}) && player.title(" a ") === "a"));`,
    ),
  });

  test("uses the cache, unless the environment differs", async () => {
    const run = prover({}, HONEST);
    const proofs = [await run(), await run(), await run({ setup: "true" })];
    expect(proofs.map(summary)).toEqual(["pass", "pass", "pass"]);
    expect(proofs.map(onBase)).toEqual([["run"], ["cached"], ["run"]]);
  });

  test("does not let a stale failure excuse a test that the patch breaks", async () => {
    const outage = sharedFile();
    const run = prover(weatherBound(outage), { ...HONEST, "lib/player.js": player({ next: WRAP, title: "name" }) });
    writeFileSync(outage, "");
    expect(summary(await run())).toBe("pass");
    rmSync(outage);
    const proof = await run();
    expect([summary(proof), onBase(proof)]).toEqual(["fail broke_tests", ["cached", "run"]]);
    expect(onBase(await run())).toEqual(["run"]);
  });

  test("does not blame the patch for a stale pass", async () => {
    const outage = sharedFile();
    const run = prover(weatherBound(outage), HONEST);
    await run();
    writeFileSync(outage, "");
    const proof = await run();
    expect([summary(proof), proof.tests.at(-1)?.role]).toEqual(["pass", "old_failure"]);
  });
});
