import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask, FIX, offers, verifiedTask } from "../support/loop.ts";
import { isRunning } from "../support/processes.ts";
import { HANGS, until } from "./support.ts";

test.each(["SIGINT", "SIGKILL"] as const)("%s leaves no agent running, and running again resumes", async (signal) => {
  const { dir, calls, task } = await acceptedTask({ worker: [HANGS, offers(FIX)] });
  const { child, finished } = startCli(dir, ["run", "--once"]);
  await until(() => expect(calls("worker")).toHaveLength(1));
  expect(isRunning(calls("worker")[0].pid)).toBe(true);
  child.kill(signal);
  expect((await finished).status).toBe(signal === "SIGINT" ? 130 : null);
  const [{ pid, cwd }] = calls("worker");
  await until(() => expect(isRunning(pid)).toBe(false));

  expect((await cli(dir, "run", "--once")).status).toBe(0);
  expect(await task()).toMatchObject({
    status: "release_ready",
    attempts: [{ status: "failed" }, { status: "proven" }],
  });
  expect(existsSync(cwd)).toBe(false);
});

test("a kill between posting a reply and recording it never posts twice", async () => {
  const { dir, calls, call } = await verifiedTask({ sender: [HANGS, {}] });
  await call("outbox approve", { all: true });
  const { child, finished } = startCli(dir, ["run", "--once"]);
  await until(() => expect(calls("sender")).toHaveLength(1));
  child.kill("SIGKILL");
  await finished;
  await cli(dir, "run", "--once");
  expect(await call("outbox list", {})).toMatchObject([{ status: "held" }]);
  expect(calls("sender")).toHaveLength(1);
});
