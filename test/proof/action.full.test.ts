import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { WAIVABLE } from "../../src/core/waivers.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { onPath } from "../support/counterparts.ts";
import { commit, type Files, folder, git, repository, write } from "../support/repository.ts";
import { action, read } from "./action.ts";
import { FIX, HONEST, START } from "./playlist.ts";

test("no expression is pasted into a script", () => {
  for (const { run } of action.runs.steps) expect(run).not.toContain("${{");
});

test("by default, the label waives all that `prove --waive` takes", () => {
  expect(action.inputs.waive.default).toBe(WAIVABLE.join(" "));
});

/** Runs the proving step in a shallow clone of a target that has moved on, and that lacks the pull request. */
function provePullRequest(context: TestContext, patch: Files, given: object = {}, eventFor = (_: string) => ({})) {
  const bash = onPath(context, "bash");
  const origin = repository(START);
  git(origin, "checkout", "--quiet", "-b", "patch");
  const head = commit(origin, patch);
  git(origin, "checkout", "--quiet", "main");
  const base = commit(origin, { "README.md": "Later work." });
  const [cwd, temp] = [folder(), folder()];
  git(cwd, "clone", "--quiet", "--depth=1", `file://${origin}`, ".");
  write(temp, { output: "", summary: "", event: JSON.stringify(eventFor(head)) });

  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const inputs = { ...Object.fromEntries(defaults), base, head, ...given };
  const step = action.runs.steps.find(({ id }) => id === "prove");
  const variables = Object.entries<string>(step.env).map(([name, value]) => [
    name,
    value.replace(/\$\{\{ inputs\.([\w-]+) }}/, (_, input) => inputs[input]),
  ]);
  const env = {
    ...process.env,
    ...Object.fromEntries(variables),
    GITHUB_ACTION_PATH: packageFile(),
    GITHUB_EVENT_PATH: join(temp, "event"),
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_TEMP: temp,
  };
  const { status, stdout } = spawnSync(bash, ["-eo", "pipefail", "-c", step.run], { cwd, env, encoding: "utf8" });
  return { status, stdout, verdict: read(temp, "output").match(/^verdict=(.*)/)?.[1], summary: read(temp, "summary") };
}

test("the step proves a pull request from a shallow clone", (context) => {
  const { status, verdict, summary, stdout } = provePullRequest(context, HONEST);
  expect([status, verdict], stdout).toEqual([0, "pass"]);
  expect(summary).toContain("wraps");
  expect(stdout).toMatch(/^::stop-commands::(.+)\n[\s\S]+\n::\1::\n$/);
});

test.for([
  [{}, 1, "fail"],
  [{ enforce: "false" }, 0, "fail"],
  [{ fix: "false" }, 0, "pass"],
  [{ base: "" }, 2, undefined],
  [{ base: "no such branch" }, 2, undefined],
  [{ feature: "yes" }, 2, undefined],
] as const)("a patch without a test, given %j, exits %i", ([given, status, verdict], context) => {
  expect(provePullRequest(context, FIX, given)).toMatchObject({ status, verdict });
});

test.for([
  ["a person sets it", {}, 0],
  ["it is left from an earlier push", { action: "synchronize" }, 3],
  ["it was set on another head", { pull_request: { head: { sha: "0".repeat(40) } } }, 3],
  ["another label is set", { label: { name: "bug" } }, 3],
  ["a bot sets it", { sender: { login: "labeler[bot]", type: "Bot" } }, 3],
] as const)("the label's waiver, when %s", ([, change, expected], context) => {
  const label = { name: "proof: agreed" };
  const event = (sha: string) => ({
    ...{ action: "labeled", label, sender: { login: "ada", type: "User" } },
    ...{ pull_request: { head: { sha }, labels: [label] }, ...change },
  });
  const { status, verdict, summary } = provePullRequest(context, { ...HONEST, "hearsay/charter.md": "" }, {}, event);
  expect([status, verdict, summary.includes("ada set the label")]).toEqual([expected, "blocked", expected === 0]);
  expect(summary.includes("set the label `proof: agreed`")).toBe(expected !== 0);
});
