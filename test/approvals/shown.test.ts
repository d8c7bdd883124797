import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { acceptedTask, reportedProblem } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";
import { ANSWERS, draftQuestions, STALE_GOLDEN } from "./support.ts";

test("nothing is done to a reply whose text or status is not the one shown", async () => {
  const loop = await reportedProblem();
  const { call } = loop;
  const { ids: outbox_ids } = await draftQuestions(loop, "Old");
  const [outbox_id] = outbox_ids;
  await call("outbox edit", { outbox_id, body: "New", shown: "Old" });
  const changed = { code: "reply_changed" };
  for (const name of ["outbox approve", "outbox mark-sent", "outbox cancel"] as const)
    await expect(call(name, { outbox_ids, shown: "Old" })).rejects.toMatchObject(changed);
  await expect(call("outbox edit", { outbox_id, body: "Mine", shown: "Old" })).rejects.toMatchObject(changed);
  await expect(call("outbox approve", { outbox_ids, shown_status: "held" })).rejects.toMatchObject(changed);
  expect(await call("outbox list", { open: true })).toMatchObject([{ body: "New", status: "waiting" }]);
  await call("outbox mark-sent", { outbox_ids, shown: "New", shown_status: "waiting" });
  expect(await call("outbox list", { open: true })).toEqual([]);
});

test("a baseline waits from a differing run until it is approved, and only the run that was shown counts", async () => {
  const { call, dir } = testProject({ sandbox: "none" }, STALE_GOLDEN);
  expect(await call("baseline list", {})).toEqual([]);
  const first = await call("verify", { all: true });
  expect(await call("baseline list", {})).toMatchObject([{ case_id: "report", after: { text: null } }]);
  expect((await cli(dir, "baseline", "list", "report")).stdout).toMatch(/- sum 1\n.*\+ total/);
  write(dir, { "report.txt": "other\n" });
  const second = await call("verify", { all: true });
  const approve = (run: string) => call("baseline approve", { case_id: "report", run, ...ANSWERS });
  await expect(approve(first.run_id)).rejects.toMatchObject({ code: "run_changed" });
  await approve(second.run_id);
  expect(await call("baseline list", {})).toEqual([]);
});

test("a draft case that changed after it was read is not admitted", async () => {
  const { call } = testProject({ sandbox: "none" });
  await call("case init", { id: "hello", run: "echo hello" });
  const { yaml } = await call("case show", { id: "hello" });
  const admit = (shown: string) => call("case admit", { id: "hello", shown, ...ANSWERS });
  await expect(admit(yaml.replace("echo", "print"))).rejects.toMatchObject({ code: "case_changed" });
  expect(await admit(yaml)).toMatchObject({ status: "admitted" });
});

test("a task is listed with what it needs, and lands only under the head that was read", async () => {
  const { call, run, task_id } = await acceptedTask({ config: { autonomy: { work: "ask" } } });
  expect(await call("task waiting", {})).toMatchObject([{ task_id, needs: "start" }]);
  await call("task start", { task_id });
  expect(await call("task waiting", {})).toEqual([]);
  await run();
  expect(await call("task waiting", {})).toMatchObject([{ task_id, needs: "merge" }]);
  for (const name of ["task publish", "task merge"] as const)
    await expect(call(name, { task_id, head: "0000000" })).rejects.toMatchObject({ code: "head_changed" });
});
