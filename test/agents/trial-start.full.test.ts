import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { realSandbox } from "../support/counterparts.ts";
import { folder, repository, write } from "../support/repository.ts";
import { scriptedModel } from "./model.ts";
import { KINDS, newUser } from "./programs.ts";

async function doctor(config: object) {
  const { checks } = (await cli(repository({ "hearsay.yaml": JSON.stringify(config) }), "doctor", "--json")).json();
  return checks.filter(({ topic }) => topic === "worker").at(-1);
}

test.for(["codex", "claude", "acp"])("doctor starts %s in the sandbox, and calls no model", async (kind, context) => {
  newUser();
  await realSandbox(context, folder());
  const model = await scriptedModel([]);
  expect(await doctor({ agents: { worker: KINDS[kind](context, model) } })).toMatchObject({
    message: expect.stringContaining("It starts in the sandbox"),
  });
  expect(model.requests).toEqual([]);
});

test.for(["codex", "acp"])(
  "doctor says why a %s program that is installed cannot start there",
  async (kind, context) => {
    const home = newUser();
    await realSandbox(context, folder());
    write(home, { "bin/agent": `#!/bin/sh\n. ${home}/setup.sh\n`, "setup.sh": "" });
    chmodSync(join(home, "bin/agent"), 0o755);
    const worker = { kind, run: join(home, "bin/agent") };
    expect(await doctor({ agents: { worker } })).toMatchObject({
      message: expect.stringMatching(/In the sandbox it exited with code \d before it .*setup\.sh/),
      cure: expect.stringContaining("sandbox_paths.read"),
    });
  },
);
