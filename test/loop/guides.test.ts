import { expect, test } from "vitest";
import { realSandbox } from "../support/counterparts.ts";
import { APPROVES, acceptedTask, FIX, offers } from "../support/loop.ts";
import { folder } from "../support/repository.ts";

const OPENS_GUIDES = `for (const [, path] of input.prompt.matchAll(/\\(\`(.+?\\.md)\`\\)/g)) {
  console.error("opened", fs.readFileSync(path, "utf8").split("\\n")[0]);
}`;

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
