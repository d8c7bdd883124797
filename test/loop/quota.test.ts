import { beforeEach, expect, test, vi } from "vitest";
import * as agents from "../../src/adapters/agents/index.ts";
import { UNKNOWN_USAGE } from "../../src/core/records/task.ts";
import { acceptedTask } from "../support/loop.ts";

const HOUR = 3_600_000;
const work = vi.fn();
beforeEach(() => void vi.spyOn(agents, "createAgent").mockReturnValue({ work }));

test("a spent quota pauses the task until its reset, however often, and uses no attempt or budget", async () => {
  const { run, task, clock } = await acceptedTask({ config: { budget: { daily_attempts: 1 } } });
  const resumeAt = new Date(clock().getTime() + 3 * HOUR).toISOString();
  work.mockResolvedValue({ stop: "quota", reason: "Usage limit reached.", resumeAt, usage: UNKNOWN_USAGE });
  expect((await run()).retrying).toMatchObject([{ retry_at: resumeAt }]);
  for (let hour = 1; hour <= 9; hour++) {
    clock.jump(HOUR);
    await run();
  }
  expect(work).toHaveBeenCalledTimes(8);
  expect(await task()).toMatchObject({ status: "accepted", attempts: [], spent_usd: 0, pending: { parked: [] } });
});

test("a reported cost replaces the reservation", async () => {
  const { run, task } = await acceptedTask();
  work.mockResolvedValue({
    stop: "failed",
    reason: "Lost its way.",
    usage: { cost_usd: 0.25, input_tokens: 900, output_tokens: 100 },
  });
  await run();
  expect(await task()).toMatchObject({ status: "triaged", spent_usd: 0.75 });
});
