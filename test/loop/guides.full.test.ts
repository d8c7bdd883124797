import { expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { scriptedModel } from "../agents/model.ts";
import { KINDS, newUser } from "../agents/programs.ts";
import { realSandbox } from "../support/counterparts.ts";
import { acceptedTask, FIX } from "../support/loop.ts";
import { folder } from "../support/repository.ts";

const FIXES = `for (const file of Object.entries(${JSON.stringify(FIX)})) require("node:fs").writeFileSync(...file);
console.log('{"outcome":"done"}');`;

test.for(["claude", "acp"] as const)("a reviewer of kind %s has leave to read them", async (kind, context) => {
  newUser();
  await realSandbox(context, folder());
  const model = await scriptedModel([
    { read: packageFile("references/project-harness/agent-verify-loop.md") },
    { read: packageFile("models/agent-work-loop.md") },
    { say: '{"verdict":"approve","findings":[],"risks":[],"recommendation":null}' },
  ]);
  const { run, task } = await acceptedTask({
    files: { "tools/fix.cjs": FIXES },
    config: {
      agents: { worker: { kind: "command", run: "node tools/fix.cjs" }, reviewer: KINDS[kind](context, model) },
      sandbox: "auto",
    },
  });
  await run();
  expect((await task()).status).toBe("release_ready");
  expect(model.heard()).toContain("## Four planes");
  expect(model.heard()).toContain("## Change Validation");
});
