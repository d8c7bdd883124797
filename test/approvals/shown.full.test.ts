import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { acceptedTask, FIX, reportedProblem } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { folder, write } from "../support/repository.ts";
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

test("replies are changed together only if each is still as its state tag says", async () => {
  const loop = await reportedProblem();
  const { call } = loop;
  const { ids: outbox_ids } = await draftQuestions(loop, "Old");
  const [outbox_id] = outbox_ids;
  const { state_tag: old } = await call("outbox show", { outbox_id });
  const { state_tag: edited } = await call("outbox edit", { outbox_id, body: "New", seen: old });
  await expect(call("outbox approve", { outbox_ids, seen: [old] })).rejects.toMatchObject({
    code: "reply_changed",
    message: expect.stringContaining("The text"),
  });
  await expect(call("outbox approve", { all: true, seen: ["o-other@1"] })).rejects.toMatchObject({ field: "seen" });
  await expect(call("outbox approve", { outbox_ids, seen: [edited], shown: "Old" })).rejects.toThrow("The text");
  await call("outbox approve", { outbox_ids, seen: ["o-other@1", edited] });
  await expect(call("outbox cancel", { outbox_ids, seen: [edited] })).rejects.toThrow("was waiting when you read it");
});

test("a baseline waits from a differing run until it is approved, and only the run that was shown counts", async () => {
  const { call, dir } = testProject({ sandbox: "none" }, STALE_GOLDEN);
  expect(await call("baseline list", {})).toEqual([]);
  const first = await call("verify", { all: true });
  expect(await call("baseline list", {})).toMatchObject([{ case_id: "report", after: { text: null } }]);
  expect((await cli(dir, "baseline", "list", "report")).stdout).toMatch(/- sum 1\n.*\+ total/);
  const [{ state_tag: seen }] = await call("baseline list", {});
  write(dir, { "report.txt": "other\n" });
  const second = await call("verify", { all: true });
  const approve = (run: string) => call("baseline approve", { case_id: "report", run, ...ANSWERS });
  await expect(approve(first.run_id)).rejects.toMatchObject({ code: "run_changed" });
  const asSeen = (seen: string) => call("baseline approve", { case_id: "report", seen, dry_run: true });
  await expect(asSeen(seen)).rejects.toMatchObject({ code: "run_changed" });
  expect(await asSeen((await call("baseline list", {}))[0].state_tag)).toMatchObject({ run_id: second.run_id });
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

test("a case's state tag changes with its text", async () => {
  const { call, dir } = testProject({ sandbox: "none" });
  await call("case init", { id: "hello", run: "echo hello" });
  const { file, yaml, state_tag } = await call("case show", { id: "hello" });
  write(dir, { [String(file)]: yaml.replace("echo", "printf") });
  const admit = (seen: string) => call("case admit", { id: "hello", seen, ...ANSWERS });
  await expect(admit(state_tag)).rejects.toMatchObject({ code: "case_changed" });
  expect(await admit((await call("case show", { id: "hello" })).state_tag)).toMatchObject({ status: "admitted" });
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
  await expect(call("task merge", { task_id, seen: `${task_id}@0000000` })).rejects.toMatchObject({
    code: "head_changed",
    hint: expect.stringContaining(`hearsay task show ${task_id} --diff`),
  });
  const { state_tag } = await call("task show", { task_id });
  expect((await call("task merge", { task_id, seen: String(state_tag) })).landed).not.toBeNull();
});

test("a person can review a patch while the reviewer agent is paused", async () => {
  const { call, task_id } = await acceptedTask();
  await call("pause", { activities: ["agents"] });
  const { workspace } = await call("task claim", { task_id, dir: folder() });
  write(String(workspace), FIX);
  await call("task submit", { task_id });
  expect(await call("task waiting", {})).toMatchObject([{ task_id, kind: "pause", needs: "review" }]);
});
