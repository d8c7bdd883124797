import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { packageFile } from "../../src/system/package-files.ts";
import { installed } from "../support/counterparts.ts";
import { repository } from "../support/repository.ts";
import { action, read } from "./action.ts";

test("actionlint accepts the manual's workflow, the action, and the action's steps", (context) => {
  const actionlint = installed(context, "actionlint/bin/actionlint");
  const example = read(packageFile("docs/proof.md")).match(/```yaml\n(name: Proof\n[^`]+)```/)?.[1] ?? "";
  const workflow = example.replace("OWNER/hearsay@COMMIT", "./");
  // It reads an action's inputs and outputs, but checks steps only in a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { a: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
  };
  const lint = (text: string) => {
    const cwd = repository({
      "action.yml": read(packageFile("action.yml")),
      ".github/workflows/proof.yml": text,
      ".github/workflows/steps.yml": stringify(steps),
    });
    return spawnSync(actionlint, [], { cwd, encoding: "utf8" });
  };
  expect(lint(workflow)).toMatchObject({ status: 0, stdout: "" });
  expect(lint(workflow.replace("outputs.verdict", "outputs.nothing")).stdout).toContain('"nothing" is not defined');
});
