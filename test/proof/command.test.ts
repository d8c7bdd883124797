import { expect, test } from "vitest";
import { commitWithDonorTests } from "../../src/verify/proof/graft.ts";
import { nodeRunner } from "../../src/verify/runners/javascript/index.ts";
import { cli } from "../support/cli.ts";
import { commit, folder, git, repository, write } from "../support/repository.ts";
import { FIX, HONEST, onBench, START } from "./playlist.ts";

test("prove judges a branch against its merge base, and leaves the checkout alone", async () => {
  const dir = repository(START);
  const start = git(dir, "rev-parse", "HEAD");
  commit(dir, { "README.md": "Later work." });
  git(dir, "checkout", "--quiet", "-b", "wrap", start);
  commit(dir, HONEST);
  write(dir, { "lib/player.js": "unfinished" });

  const { status, stdout } = await cli(dir, "prove", "--base", "main");
  expect(status).toBe(0);
  for (const words of ["wraps", "not that the change is right", "Ran ", "merge base", "uncommitted"]) {
    expect(stdout).toContain(words);
  }
  expect(git(dir, "status", "--porcelain", "--ignored")).toBe("M lib/player.js");
});

test("prove exits by its verdict, and with 2 on bad input", async () => {
  const dir = repository(START);
  commit(dir, FIX);
  const refused = await cli(dir, "prove", "--base", "HEAD~", "--json");
  expect([refused.status, refused.json().reasons[0].code]).toEqual([1, "no_test"]);

  const unknown = await cli(dir, "prove", "--base", "nowhere", "--json");
  expect([unknown.status, unknown.json().error.code]).toEqual([2, "unknown_revision"]);
  const outside = await cli(folder(), "prove", "--base", "main", "--json");
  expect([outside.status, outside.json().error.code]).toEqual([2, "no_repository"]);
});

test("a runner can graft the tests inside a source file", async () => {
  const dir = repository({ "unit.txt": "old code|old tests" });
  const source = git(dir, "rev-parse", "HEAD");
  const donor = commit(dir, { "unit.txt": "new code|new tests" });
  const runner = { ...nodeRunner, graftTests: (_, own, given) => `${own.split("|")[0]}|${given.split("|")[1]}` };
  const text = await onBench(dir, {}, async ({ bench }) => {
    const grafted = await commitWithDonorTests(bench, runner, {
      source,
      donor,
      testFiles: [],
      mixedFiles: ["unit.txt"],
    });
    return bench.git.readFile(grafted, "unit.txt");
  });
  expect(text).toBe("old code|new tests");
});
