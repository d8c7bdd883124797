import { expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { scriptedModel } from "../agents/model.ts";
import { KINDS, newUser } from "../agents/programs.ts";
import { realSandbox } from "../support/counterparts.ts";
import { APPROVES, acceptedTask, FIX, offers } from "../support/loop.ts";
import { folder } from "../support/repository.ts";

const OPENS_GUIDES = `for (const [, path] of input.prompt.matchAll(/\\(\`(.+?\\.md)\`\\)/g)) {
  console.error("opened", fs.readFileSync(path, "utf8").split("\\n")[0]);
}`;
const FIXES = `for (const file of Object.entries(${JSON.stringify(FIX)})) require("node:fs").writeFileSync(...file);
console.log('{"outcome":"done"}');`;

test("in the sandbox, the worker and the reviewer can open the pages that their prompts name", async (context) => {
  const { name } = await realSandbox(context, folder());
  const { run, task } = await acceptedTask({
    worker: [{ ...offers(FIX), code: OPENS_GUIDES }],
    reviewer: [{ ...APPROVES, code: OPENS_GUIDES }],
    config: { sandbox: "auto" },
  });
  await run();
  const opened = {
    sandbox: name,
    log: expect.stringContaining("opened # The agent verify loop\nopened # The agent work loop"),
  };
  expect(await task()).toMatchObject({ status: "release_ready", agent_runs: [opened, opened] });
});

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
