import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { acceptedTask } from "../support/loop.ts";
import { isRunning } from "../support/processes.ts";
import { write } from "../support/repository.ts";
import { HANGS, until } from "./support.ts";

test("several processes at once do each step once", async () => {
  const { dir, calls, task } = await acceptedTask();
  const runs = await Promise.all([1, 2, 3].map(() => startCli(dir, ["run", "--once"]).finished));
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
