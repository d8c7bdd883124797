import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { onPath } from "../support/counterparts.ts";
import { commit, type Files, folder, git, repository, write } from "../support/repository.ts";
import { action, read } from "./action.ts";
import { FIX, HONEST, START } from "./playlist.ts";

test("no expression is pasted into a script", () => {
  for (const { run } of action.runs.steps) expect(run).not.toContain("${{");
});

/** Runs the proving step in a shallow clone of a target that has moved on, and that lacks the pull request. */
function provePullRequest(context: TestContext, patch: Files, given: object = {}) {
  const bash = onPath(context, "bash");
  const origin = repository(START);
  git(origin, "checkout", "--quiet", "-b", "patch");
  const head = commit(origin, patch);
  git(origin, "checkout", "--quiet", "main");
  const base = commit(origin, { "README.md": "Later work." });
  const [cwd, temp] = [folder(), folder()];
  git(cwd, "clone", "--quiet", "--depth=1", `file://${origin}`, ".");
  write(temp, { output: "", summary: "" });

  const inputs = {
    base,
    head,
    feature: action.inputs.feature.default,
    enforce: action.inputs.enforce.default,
    ...given,
  };
  const step = action.runs.steps.find(({ id }) => id === "prove");
  const variables = Object.entries<string>(step.env).map(([name, value]) => [
    name,
    value.replace(/\$\{\{ inputs\.(\w+) }}/, (_, input) => inputs[input]),
  ]);
  const env = {
    ...process.env,
    ...Object.fromEntries(variables),
    GITHUB_ACTION_PATH: packageFile(),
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
  [{ base: "" }, 2, undefined],
  [{ base: "no such branch" }, 2, undefined],
  [{ feature: "yes" }, 2, undefined],
] as const)("a patch without a test, given %j, exits %i", ([given, status, verdict], context) => {
  expect(provePullRequest(context, FIX, given)).toMatchObject({ status, verdict });
});
