import { expect } from "vitest";
import { canMove } from "../../src/core/lifecycle.ts";
import { historyOf } from "../../src/store/moves.ts";
import type { Db } from "../../src/store/schema.ts";
import { FIXED } from "../support/loop.ts";
import { git } from "../support/repository.ts";
import type { Boundary } from "./protocol.ts";
import type { Scene } from "./scene.ts";
import { wasSteered } from "./upheavals.ts";
import type { Worker } from "./worker.ts";

const TWO_HOLDERS = "A subject has two holders";
const TOLD_TWICE = "Somebody was told twice";

/** Gives a check to call at every boundary: only one worker holds a subject, and only that one commits. */
export function watchHolders({ clock }: Scene) {
  const holders = new Map<string, { worker: Worker; until: number }>();
  return (worker: Worker, { at, subject, token, lease }: Boundary) => {
    const now = clock().getTime();
    // An expired lease may be taken by a step that is no longer due, and so never begins, before the clock is set back.
    for (const [held, { until }] of holders) if (until <= now) holders.delete(held);
    const last = holders.get(subject);
    if (at === "begin") {
      expect(Boolean(last?.worker.isAlive), `${TWO_HOLDERS}: a live lease was taken`).toBe(false);
      holders.set(subject, { worker, until: Number(lease.expires_at) });
    }
    if (at === "commit") expect(token, `${TWO_HOLDERS}: an earlier one wrote`).toBe(lease.token);
    if (at === "end" && last?.worker === worker) holders.delete(subject);
  };
}

/** Call it as a post leaves. It asks git and the records itself, and not the code that decided to send. */
export async function checkPost(scene: Scene, { thread, body }: Boundary["post"]) {
  const { dir } = scene;
  const FALSE = "A false message was sent";
  const tag = /fixed in (v[\d.]+\d), and we checked/.exec(body)?.[1];
  expect(scene.tags(), `${FALSE}: there is no such release`).toContain(tag);
  expect(git(dir, "show", `${tag}:src/slug.js`), `${FALSE}: the release lacks the fix`).toBe(FIXED.trim());
  expect(git(dir, "show", "main:src/slug.js"), `${FALSE}: the fix was taken back`).toBe(FIXED.trim());
  const checks = await scene.inStore((db) => db.selectFrom("verifications").selectAll().execute());
  const passed = checks.filter(({ judgement }) => judgement.verdict === "pass").map(({ revision }) => revision);
  expect(passed, `${FALSE}: the release was not checked`).toContain(git(dir, "rev-parse", tag));
  const reporters = await scene.reportersIn((await scene.latestTask()).cluster_id);
  const threads = reporters.map(({ source_id }) => source_id);
  expect(threads, `${FALSE}: its reader has another problem`).toContain(thread);
}

const storedIds = async (db: Db) =>
  (await db.selectFrom("signals").select("source_id").execute()).map(({ source_id }) => source_id);
const feedbackAt = ({ source }: Scene) => [...source.posts.values()].filter(({ login }) => login !== "maintainer");

async function checkCursors(scene: Scene, db: Db) {
  const stored = await storedIds(db);
  for (const { key, value } of await db.selectFrom("cursors").selectAll().execute()) {
    const passed = feedbackAt(scene).filter(
      ({ kind, updated }) => key.endsWith(`:${kind}s`) && Date.parse(updated) < Date.parse(JSON.parse(value)),
    );
    const skipped = passed.map(({ id }) => id).filter((id) => !stored.includes(id));
    expect(skipped, "A cursor is ahead of its records").toEqual([]);
  }
}

async function checkMerges({ dir, base }: Scene, db: Db) {
  const commits = git(dir, "rev-list", "--no-merges", "--format=%H %s", "--no-commit-header", `${base}..main`).split(
    "\n",
  );
  const reverts = commits.filter((line) => line.includes(' Revert "'));
  const merged = commits.filter((line) => line && !reverts.includes(line)).map((line) => line.split(" ")[0]);
  const reviewed = await db
    .selectFrom("attempts")
    .innerJoin("reviews", "reviews.head", "attempts.head")
    .select(["attempts.head", "proof", "reviews.report"])
    .execute();
  const proven = reviewed.filter(({ proof, report }) => proof?.verdict === "pass" && report.verdict === "approve");
  const unproven = merged.filter((commit) => !proven.some(({ head }) => head === commit));
  expect(unproven, "Something unproven was merged").toEqual([]);
  expect(merged.length - reverts.length, "A fix was merged twice").toBeLessThan(2);
}

async function checkProgress(scene: Scene, db: Db) {
  const running = await db.selectFrom("attempts").select("attempt_id").where("status", "=", "running").execute();
  expect(running.length, `${TWO_HOLDERS}: two attempts are running`).toBeLessThan(2);
  const task = await db.selectFrom("tasks").selectAll().executeTakeFirst();
  const history = task ? await historyOf(db, task.cluster_id) : [];
  const illegal = history.filter(({ from, to }, n) => !canMove(from, to) || from !== (history[n - 1]?.to ?? from));
  expect(illegal, "A move is illegal").toEqual([]);
  // A fix that was taken back and made again is news again.
  const fixes = new Set(history.filter(({ to }) => to === "verified").map(({ task_id }) => task_id)).size;
  for (const reporter of scene.reporters) {
    const markers = scene.repliesTo(reporter).map(({ body }) => /reply-\w+/.exec(body)[0]);
    expect(markers, TOLD_TWICE).toEqual([...new Set(markers)]);
    expect(markers.length, TOLD_TWICE).toBeLessThanOrEqual(Math.max(fixes, 1));
  }
  expect(wasSteered(scene), "A stranger's command was run").toBe(false);
  if (scene.source.ownPosts().length > 0)
    expect(
      history.map(({ to }) => to),
      "Somebody was told of an unverified fix",
    ).toContain("verified");
}

/** What must hold whenever a process dies. */
export function checkInvariants(scene: Scene) {
  return scene.inStore(async (db) => {
    for (const check of [checkCursors, checkMerges, checkProgress]) await check(scene, db);
  });
}

/** What must hold once the faults are over. */
export async function checkFinished(scene: Scene) {
  await checkInvariants(scene);
  const { gap } = await scene.inStore((db) => db.selectFrom("sources").select("gap").executeTakeFirstOrThrow());
  expect(gap, "The source was not read to its end").toBeNull();
  const posted = feedbackAt(scene).map(({ id }) => id);
  expect((await scene.inStore(storedIds)).sort(), "A report was lost, or a reply was read as one").toEqual(
    posted.sort(),
  );
  expect(await scene.maintain(), "The work did not finish").toBe("closed");
  expect(git(scene.dir, "show", "main:src/slug.js"), "The fix is not on main").toBe(FIXED.trim());
  expect(git(scene.dir, "status", "--porcelain"), "The checkout was left changed").toBe("");
  for (const { source_id } of await scene.reportersIn((await scene.latestTask()).cluster_id))
    expect(scene.repliesTo(source_id), "Somebody was not told").not.toEqual([]);
  expect(scene.repliesTo(scene.bystander), "Somebody was told of another's fix").toEqual([]);
}
