import { expect, test } from "vitest";
import { REPORT, reportedProblem, verifiedTask } from "../support/loop.ts";

const AUTO = { autonomy: { work: "auto", reply: "auto" } };

type Loop = Awaited<ReturnType<typeof reportedProblem>>;

async function arrive(loop: Loop, row: object) {
  loop.clock.jump(60_000);
  await loop.importRows([{ ...REPORT, created_at: loop.clock().toISOString(), ...row }]);
  return (await loop.run()).waiting.filter(({ step }) => step === "follow-up");
}

const report = (loop: Loop, source_id: string, version?: string) =>
  arrive(loop, { source_id, author: source_id, environment: { os: "Linux", app_version: version ?? "unknown" } });
const answer = (loop: Loop, source_id: string, body: string, more = {}) =>
  arrive(loop, { source_id, thread: "1", title: "", body, ...more });
const statusOf = async ({ call }: Loop, cluster_id: string) => (await call("cluster show", { cluster_id })).status;
const dismiss = ({ call }: Loop, cluster_id: string) =>
  call("cluster close", { cluster_id, as: "obsolete", reason: "Not back" });

test("a report from an older version is told, once a person agrees, and any other proposes reopening", async () => {
  const loop = await verifiedTask({ config: AUTO });
  const { call, run, calls, cluster_id } = loop;
  const reopen = expect.stringContaining(`hearsay cluster reopen ${cluster_id} --reason`);

  const [old] = await report(loop, "old", "0.10.0");
  expect(old.why).toContain(`already fixed: like ${cluster_id}, fixed in v1.0.1`);
  expect((await call("inbox", {}))[0].why).toContain(old.why);
  expect(calls("sender")).toHaveLength(1);
  await call("outbox approve", { all: true });
  await run();
  expect(calls("sender").slice(1)).toMatchObject([{ source_id: "old", body: expect.stringContaining("in v1.0.1") }]);
  expect((await call("cluster show", { cluster_id: old.subject })).history).toMatchObject([
    { to: "closed", reason: expect.stringMatching(/^duplicate: /) },
  ]);

  const [wrongGuess] = await answer(loop, "old-2", "Updated, same error", { thread: "old" });
  expect(wrongGuess.command).toEqual(reopen);
  await dismiss(loop, wrongGuess.subject);

  const [unknown] = await report(loop, "unknown");
  expect(unknown).toMatchObject({ command: reopen, why: expect.stringContaining("an unknown version") });
  await dismiss(loop, unknown.subject);

  await report(loop, "older", "1.0.0");
  expect(await call("outbox list", { status: "waiting" })).toHaveLength(1);
  expect(await report(loop, "current", "1.0.1")).toMatchObject([{ command: reopen }]);
  expect((await call("inbox", {}))[0].why).toContain("reported on 1.0.1");
  expect(await call("outbox list", { status: "waiting" })).toEqual([]);
  expect([await statusOf(loop, cluster_id), calls("sender").length]).toEqual(["closed", 2]);
});

test("still broken proposes reopening until a person dismisses it or agrees", async () => {
  const loop = await verifiedTask({ config: AUTO });
  const { call, run, cluster_id } = loop;
  expect(await answer(loop, "2", "It is not broken any more, thanks")).toEqual([]);
  expect(await answer(loop, "3", "Still broken?", { author_role: "staff" })).toEqual([]);
  expect(await answer(loop, "4", "Still broken", { created_at: "2026-10-19T09:00:00Z" })).toEqual([]);
  expect(await call("inbox", {})).toEqual([]);

  const [first] = await answer(loop, "5", "還是一樣", { source_state: "closed" });
  expect(first.why).toContain(`${cluster_id} is still broken after v1.0.1`);
  await dismiss(loop, first.subject);
  expect((await run()).waiting).toEqual([]);

  expect(await answer(loop, "6", "Thanks, will try")).toEqual([]);
  expect(await answer(loop, "6", "Thanks, will try. Edit: no luck")).toHaveLength(1);
  expect(await answer(loop, "7", "It still fails")).toHaveLength(1);
  expect(await statusOf(loop, cluster_id)).toBe("closed");
  await call("cluster reopen", { cluster_id, reason: "It is back" });
  expect((await run()).waiting).toEqual([]);
  expect(await call("inbox", {})).toMatchObject([{ cluster_id, status: "reopened" }]);
});

test.each(["by the command", "by hand, and marked late"])("any answer to a question sent %s counts", async (how) => {
  const isByHand = how !== "by the command";
  const loop = await reportedProblem(isByHand ? { sender: null } : { config: AUTO });
  const { call, run, cluster_id } = loop;
  await call("triage", { cluster_id, decision: "investigate", reason: "Vague" });
  await run();
  await answer(loop, "2", "yes thanks");
  if (isByHand) {
    expect(await statusOf(loop, cluster_id)).toBe("needs_evidence");
    await call("outbox mark-sent", { all: true });
    await run();
  }
  expect(await call("inbox", {})).toMatchObject([{ cluster_id, status: "triaged", reports: 2 }]);
});
