import { expect, test } from "vitest";
import { perform } from "../../src/operations/index.ts";
import { Session } from "../../src/operations/session.ts";
import { cli } from "../support/cli.ts";
import { commit, type Files, repository } from "../support/repository.ts";
import { FIX, newTest, START, WRAPS } from "./playlist.ts";

const PINNED = newTest(WRAPS.replace("0))", "3))"));
const CORRECTED = { ...FIX, ...newTest(WRAPS) };
const AGREE = ["--waive", "expectation_changed", "--reason", "It pinned the bug"];

function patched(start: Files, patch: Files) {
  const dir = repository({ ...START, ...start });
  commit(dir, patch);
  return { dir, prove: (...flags: string[]) => cli(dir, "prove", "--base", "HEAD~", "--json", ...flags) };
}

test("the command in a blocked reason agrees to it, and the verdict stays", async () => {
  const { dir, prove } = patched(PINNED, CORRECTED);
  const blocked = await prove();
  expect([blocked.status, blocked.json().waived]).toEqual([3, []]);

  const words = blocked
    .json()
    .reasons[0].message.match(/hearsay (prove .*) --reason "\.\.\."$/)[1]
    .split(" ");
  const waived = await cli(dir, ...words, "--waive", "tests_removed", "--reason", "It pinned the bug", "--json");
  expect(waived.status).toBe(0);
  expect(waived.json()).toMatchObject({
    verdict: "blocked",
    waived: [{ code: "expectation_changed", reason: "It pinned the bug" }],
  });
});

test("what comes after a waived reason still decides the exit code", async () => {
  const { prove } = patched({ ...PINNED, "hearsay.yaml": "checks: { required: ['false'] }" }, CORRECTED);
  const { status, json } = await prove(...AGREE);
  expect([status, json().reasons[0].code]).toEqual([1, "required_check_failed"]);
});

test.for([
  [["--waive", "not_red", "--reason", "Trust me"], "asks for a person"],
  [["--waive", "setup_failed", "--reason", "Trust me"], "asks for a person"],
  [["--waive", "tests_removed"], "--reason: missing"],
  [["--reason", "Trust me"], "--waive: missing"],
  [["--no-fix", "--feature"], "--no-fix"],
] as const)("%j is bad usage", async ([flags, words]) => {
  const { status, json } = await patched({}, FIX).prove(...flags);
  expect([status, json().error.message]).toEqual([2, expect.stringContaining(words)]);
});

test("only an owner waives", async () => {
  const session = new Session({
    cwd: patched({}, FIX).dir,
    actor: { id: "token:ci", roles: ["worker"] },
    remote: true,
  });
  await expect(perform(session, "prove", { base: "HEAD~", waive: ["tests_removed"], reason: "Mine" })).rejects.toThrow(
    "may not waive",
  );
});

test("--no-fix needs no regression test, and says that it proves no fix", async () => {
  const { status, json } = await patched({}, { "README.md": "Plays tracks." }).prove("--no-fix");
  expect([status, json().verdict, json().claim]).toEqual([0, "pass", "none"]);
  expect(json().notes.join()).toContain("none is proven");

  const failing = await patched({}, newTest(WRAPS)).prove("--no-fix");
  expect([failing.status, failing.json().reasons[0].code]).toEqual([1, "not_green"]);
});
