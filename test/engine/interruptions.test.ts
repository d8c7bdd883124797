import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask, FIX, offers, verifiedTask } from "../support/loop.ts";
import { isRunning } from "../support/processes.ts";
import { write } from "../support/repository.ts";

const HANGS = { code: "setInterval(() => {}, 1000)" };
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 120_000, interval: 50 });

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

test("several processes at once do each step once", async () => {
  const { dir, calls, task } = await acceptedTask();
  const runs = await Promise.all([1, 2, 3].map(() => cli(dir, "run", "--once")));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect([calls("worker").length, calls("reviewer").length, (await task()).status]).toEqual([1, 1, "release_ready"]);
});

test("a watching engine follows the config, and stops an agent whose task is cancelled", async () => {
  const { dir, calls, call, task_id, config } = await acceptedTask({
    worker: [HANGS],
    config: { autonomy: { work: "off" } },
  });
  const { child, finished, output } = startCli(dir, ["run", "--watch"]);
  await until(() => expect(output.stderr).toContain("Watching"));
  write(dir, { "hearsay.yaml": "autonomy: { work: always }" });
  await until(() => expect(output.stderr).toContain("hearsay.yaml:1: autonomy.work"));
  write(dir, { "hearsay.yaml": JSON.stringify({ ...config, autonomy: { work: "auto" } }) });
  await until(() => expect(calls("worker")).toHaveLength(1));

  await call("task cancel", { task_id, reason: "Not wanted" });
  await until(() => expect(isRunning(calls("worker")[0].pid)).toBe(false));
  child.kill("SIGTERM");
  await finished;
});
