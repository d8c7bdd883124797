import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { openReplyChannel } from "../../src/domain/outward/replies.ts";
import { deliverStep } from "../../src/engine/deliver.ts";
import { runStep } from "../../src/engine/run-step.ts";
import { updateOutboxItem } from "../../src/store/outbox.ts";
import { getSignal } from "../../src/store/signals/read.ts";
import { restoreFixture } from "../compatibility/fixture.ts";
import { approvedTask, BUGGY, REPORT, reportedProblem, verifiedTask } from "../support/loop.ts";
import { openProject } from "../support/project.ts";
import { commit, git } from "../support/repository.ts";
import { addOrigin } from "../workers/support.ts";

type Loop = Awaited<ReturnType<typeof reportedProblem>>;

const OTHER = {
  source_id: "9",
  author: "user-b",
  title: "Printing skips pages",
  body: "Bug: page two is not printed.",
};

/** Approves whatever is drafted, with no run in between, and returns all the texts that have gone out. */
async function sendAll({ call, run, calls }: Loop) {
  await call("outbox approve", { all: true });
  await run();
  return calls("sender").map(({ body }) => body);
}

describe("a reply that names a release", () => {
  test("is withdrawn when the tag is deleted, and drafted again for the next release", async () => {
    const loop = await verifiedTask();
    const { dir, call, run, task } = loop;
    git(dir, "tag", "--delete", "v1.0.1");
    expect(await call("outbox list", {})).toMatchObject([{ status: "waiting", untrue: "v1.0.1 was deleted" }]);
    expect(await sendAll(loop)).toEqual([]);
    expect(await task()).toMatchObject({ status: "release_ready", release: null, verifications: [] });
    expect(await call("outbox list", {})).toMatchObject([
      { status: "cancelled", error: "Withdrawn: v1.0.1 was deleted." },
    ]);

    git(dir, "tag", "v1.0.2");
    await run();
    expect(await call("outbox list", {})).toMatchObject([{ status: "waiting", approved_by: null, error: null }]);
    expect(await sendAll(loop)).toEqual([expect.stringContaining("fixed in v1.0.2, and we checked")]);
    expect((await task()).status).toBe("closed");
  });

  test("needs a new check and a new approval when the tag moves", async () => {
    const loop = await verifiedTask();
    const moved = commit(loop.dir, { "README.md": "More\n" });
    git(loop.dir, "tag", "--force", "v1.0.1");
    expect(await sendAll(loop)).toEqual([]);
    expect((await loop.task()).verifications).toMatchObject([{ tag: "v1.0.1", revision: moved }]);
    expect(await sendAll(loop)).toHaveLength(1);
  });

  test.for([
    ["moves to a revert", true, "reopened", (dir: string) => git(dir, "revert", "--no-edit", "HEAD")],
    ["stays, and the fix is reverted", false, "reopened", (dir: string) => git(dir, "revert", "--no-edit", "HEAD")],
    [
      "moves to a commit that undoes it",
      true,
      "rollback_required",
      (dir: string) => commit(dir, { "src/slug.js": BUGGY }),
    ],
    ["moves to before the fix", true, "triaged", (dir: string) => git(dir, "reset", "--quiet", "--hard", "HEAD^")],
  ] as const)("is never sent when the tag %s", async ([, moves, status, change]) => {
    const loop = await verifiedTask();
    change(loop.dir);
    if (moves) git(loop.dir, "tag", "--force", "v1.0.1");
    expect([...(await sendAll(loop)), ...(await sendAll(loop))]).toEqual([]);
    expect((await loop.states()).at(-1)).toBe(status);
  });

  test("is drafted once the tag that it failed in is moved to a commit where it works", async () => {
    const loop = await verifiedTask();
    commit(loop.dir, { "src/slug.js": BUGGY });
    git(loop.dir, "tag", "--force", "v1.0.1");
    await loop.run();
    expect((await loop.task()).status).toBe("rollback_required");
    git(loop.dir, "revert", "--no-edit", "HEAD");
    git(loop.dir, "tag", "--force", "v1.0.1");
    await loop.run();
    expect(await sendAll(loop)).toEqual([expect.stringContaining("fixed in v1.0.1, and we checked")]);
  });

  test("that a person cancelled stays cancelled through a new release", async () => {
    const loop = await verifiedTask({ reports: [REPORT, { ...REPORT, source_id: "2", author: "user-b" }] });
    const [first] = await loop.call("outbox list", {});
    await loop.call("outbox cancel", { outbox_ids: [first.outbox_id] });
    git(loop.dir, "tag", "--delete", "v1.0.1");
    git(loop.dir, "tag", "v1.0.2");
    await loop.run();
    expect(await sendAll(loop)).toHaveLength(1);
    expect(loop.calls("sender")[0].signal_id).not.toBe(first.signal_id);
  });

  test("is checked against the remote, which may have changed since the last fetch", async () => {
    const loop = await approvedTask();
    const { dir, config, call } = loop;
    commit(dir, { "hearsay.yaml": JSON.stringify({ ...config, forge: { kind: "git", remote: "origin" } }) });
    const remote = addOrigin(dir);
    await loop.run();
    await loop.merge();
    git(remote, "tag", "v1.0.1", "main");
    await loop.run();
    const [{ outbox_id }] = await call("outbox approve", { all: true });
    git(remote, "tag", "--delete", "v1.0.1");

    const outcome = await runStep(await loop.session().project(), deliverStep, outbox_id);
    expect(outcome?.message).toBe("withdrew the reply: v1.0.1 was deleted");
    expect(loop.calls("sender")).toEqual([]);
  });

  test("as already fixed is withdrawn, and not drafted again, once that release is gone", async () => {
    const loop = await verifiedTask();
    await sendAll(loop);
    loop.clock.jump(60_000);
    const environment = { os: "Linux", app_version: "1.0.0" };
    await loop.importRows([
      { ...REPORT, source_id: "2", author: "user-b", environment, created_at: loop.clock().toISOString() },
    ]);
    await loop.run();
    expect(await loop.call("outbox list", { open: true })).toHaveLength(1);
    git(loop.dir, "tag", "--delete", "v1.0.1");
    expect(await sendAll(loop)).toHaveLength(1);
    expect(await loop.call("outbox list", { open: true })).toEqual([]);
    expect(await loop.call("inbox", {})).toHaveLength(1);
  });
});

test("replies to a problem that was merged into a fixed one wait for a person, and go when that is undone", async () => {
  const loop = await approvedTask({ config: { autonomy: { work: "auto", reply: "auto" } } });
  const { call, run, calls, cluster_id } = loop;
  await loop.merge();
  // The order of events must not be read off a clock, which can be set back.
  loop.clock.jump(-60_000);
  await loop.importRows([{ ...REPORT, ...OTHER }]);
  const [other] = await call("inbox", {});
  const merge = () => call("cluster merge", { cluster_id, others: [other.cluster_id] });
  await merge();
  git(loop.dir, "tag", "v1.0.1");
  await run();
  expect(calls("sender")).toMatchObject([{ source_id: "1" }]);
  expect(await call("outbox list", { open: true })).toMatchObject([{ status: "waiting", to: { source_id: "9" } }]);

  await call("cluster undo", { cluster_id });
  expect(await sendAll(loop)).toHaveLength(1);
  expect((await loop.task()).status).toBe("closed");
});

test("reports that follow a merged problem into a fixed one wait too, and its thread leaves with it", async () => {
  const loop = await approvedTask({ config: { autonomy: { work: "auto", reply: "auto" } } });
  const { call, run, calls, cluster_id } = loop;
  await loop.merge();
  loop.clock.jump(60_000);
  await loop.importRows([{ ...REPORT, ...OTHER }]);
  const [other] = await call("inbox", {});
  await call("cluster merge", { cluster_id, others: [other.cluster_id] });
  loop.clock.jump(60_000);
  await loop.importRows([
    { ...REPORT, ...OTHER, source_id: "10", thread: "9", author: "user-c", title: "" },
    { ...REPORT, ...OTHER, source_id: "11", author: "user-d" },
  ]);
  git(loop.dir, "tag", "v1.0.1");
  await run();
  await call("cluster undo", { cluster_id });
  await run();
  expect(calls("sender")).toMatchObject([{ source_id: "1" }]);
  expect(await call("outbox list", { open: true })).toMatchObject([{ status: "waiting", to: { source_id: "11" } }]);
});

test("the reply command is not started for a reply that became untrue on its way", async () => {
  const loop = await verifiedTask();
  const [item] = await loop.call("outbox approve", { all: true });
  const project = await loop.session().project();
  const reader = await getSignal(project.store.db, item.signal_id);
  git(loop.dir, "tag", "--delete", "v1.0.1");
  const delivery = await openReplyChannel(project, reader).send(item, reader, project.signal);
  expect(delivery).toEqual({ outcome: "not_sent", reason: expect.stringContaining("v1.0.1 was deleted") });
  expect(loop.calls("sender")).toEqual([]);
});

test("a question is withdrawn when its report leaves the problem", async () => {
  const loop = await reportedProblem({ reports: [REPORT, { ...REPORT, ...OTHER }] });
  const { call, cluster_id } = loop;
  await call("triage", { cluster_id, decision: "investigate", reason: "Unclear" });
  const [{ signal_id }] = await call("outbox list", {});
  await call("cluster split", { cluster_id, signal_ids: [signal_id] });
  expect(await sendAll(loop)).toEqual([]);
});

test("a reply that was erased while it was being sent never goes out empty", async () => {
  const loop = await verifiedTask();
  const [{ outbox_id }] = await loop.call("outbox list", {});
  const { store } = await loop.session().project();
  await updateOutboxItem(store.db, outbox_id, ["waiting"], { status: "sending", tries: 1 });
  await loop.call("signal forget", { author: "user-a", source: "forum" });
  await loop.run();
  await loop.call("outbox approve", { outbox_ids: [outbox_id] });
  await loop.run();
  expect(loop.calls("sender")).toEqual([]);
  expect(await loop.call("outbox show", { outbox_id })).toMatchObject({ status: "cancelled", body: "" });
});

test("the drafts in a store of format 25 get their facts", async () => {
  const { dir } = restoreFixture(25);
  const { call } = openProject(dir, { databaseUrl: "" });
  const drafts = await call("outbox list", { open: true });
  expect(drafts.filter(({ asserts, untrue }) => asserts.length === 0 || untrue)).toEqual([]);
  const { outbox_id, asserts } = drafts.find(({ kind }) => kind === "reply");
  const { tag, commit } = asserts.find(({ fact }) => fact === "released");
  expect(commit).toBe(git(dir, "rev-parse", `${tag}^{commit}`));
  git(dir, "tag", "--delete", tag);
  expect((await call("outbox show", { outbox_id })).untrue).toBe(`${tag} was deleted`);
});

test("a merge into a fixed problem is still a guess after an upgrade from format 25", async () => {
  const { dir, file } = restoreFixture(25);
  const old = new DatabaseSync(file);
  const { task_id, cluster_id } = old.prepare(`select * from moves where "to" = 'release_ready'`).get();
  old
    .prepare(`insert into regroupings (action, from_cluster, to_cluster, evidence, actor, at, reason, change_id)
      values ('merge', ?, ?, '[]', 'ada', '2999-01-01T00:00:00.000Z', '', 'g-1')`)
    .run(cluster_id, cluster_id);
  old.close();
  await openProject(dir, { databaseUrl: "" }).call("status", {});
  const upgraded = new DatabaseSync(file);
  expect(upgraded.prepare("select * from original_reports").all()).toEqual([{ task_id, evidence: "[]" }]);
  upgraded.close();
});

describe("when the target is rewritten", () => {
  test.for(["run", "task merge", "task rollback"] as const)("%s returns a dropped fix to triage", async (name) => {
    const { dir, merge, call, task_id, states } = await approvedTask();
    await merge();
    git(dir, "reset", "--quiet", "--hard", "HEAD^");
    const outcome = await call(name, name === "run" ? { once: true } : { task_id }).catch(({ code }) => code);
    expect(outcome === "merge_refused").toBe(name === "task merge");
    expect((await states()).at(-1)).toBe("triaged");
  });

  test("a rebased fix is followed to its release", async () => {
    const loop = await approvedTask();
    await loop.merge();
    git(loop.dir, "commit", "--quiet", "--amend", "--no-edit", "--date=2001-01-01");
    git(loop.dir, "tag", "v1.0.1");
    await loop.run();
    expect(await loop.task()).toMatchObject({
      status: "notification_pending",
      landed: git(loop.dir, "rev-parse", "main"),
    });
  });

  test("an approved patch does not bring dropped commits back", async () => {
    const loop = await reportedProblem();
    const { dir, call, run, cluster_id: task_id } = loop;
    const leak = commit(dir, { "leak.txt": "Not for the public\n" });
    await loop.accept();
    await run();
    git(dir, "reset", "--quiet", "--hard", "HEAD^");
    await expect(call("task merge", { task_id })).rejects.toMatchObject({ code: "merge_refused" });
    await run();
    const { attempts } = await call("task merge", { task_id });
    expect(attempts[0].failure).toContain("no longer has");
    expect(git(dir, "rev-list", "main")).not.toContain(leak);
  });
});
