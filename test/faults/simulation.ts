import { expect } from "vitest";
import type { Fate } from "./fate.ts";
import { checkFinished, checkInvariants, checkPost, watchHolders } from "./invariants.ts";
import { type Outage, outages } from "./outages.ts";
import type { Boundary } from "./protocol.ts";
import type { Scene } from "./scene.ts";
import { upheave } from "./upheavals.ts";
import type { Worker } from "./worker.ts";

const MINUTE = 60_000;
const PAST_THE_LEASE_MS = 61_000;
const JUMPS_MS = [PAST_THE_LEASE_MS, 25 * 60 * MINUTE, -60 * MINUTE];
const MOST_WORKERS = 200;

/** No safeguard sees a change that is made between the last look and the post, or between the door and the merge. */
const isAfterLastLook = ({ step, at, name }: Boundary) =>
  name.startsWith("merge stored #") ||
  (step === "deliver" && (at === "open" || name.startsWith("deliver stored #") || name.includes("POST")));

/** What an operator does when Hearsay asks: retries what is parked, and looks in the thread for a held reply. */
async function attend(scene: Scene) {
  await scene.call("retry", {});
  for (const { outbox_id, status, retry_at, idempotency_key } of await scene.call("outbox list", {})) {
    if (status !== "held" && (status !== "failed" || retry_at)) continue;
    const isThere = status === "held" && scene.source.ownPosts().some((body) => body.includes(idempotency_key));
    await scene.call(isThere ? "outbox mark-sent" : "outbox approve", { outbox_ids: [outbox_id] });
  }
}

/** Takes the loop to its end through the faults that `fate` deals, and adds each to `story`. One worker moves at a time. */
export async function simulate(scene: Scene, fate: Fate, story: string[], restartDatabase?: () => Promise<void>) {
  const { deal, dealUpheaval, chance, pick } = fate;
  const { pass, meet } = outages(scene);
  const checkHolders = watchHolders(scene);
  const workers: Worker[] = [];
  /** Each thaws once the others have passed so many boundaries, or have nothing left to do. */
  const frozen: Array<{ worker: Worker; left: number }> = [];

  async function thaw(all = false) {
    const index = frozen.findIndex(({ left }) => all || left <= 0);
    if (index < 0) return;
    const [{ worker }] = frozen.splice(index, 1);
    story.push(`thaw at ${worker.boundary.name}`);
    worker.thaw();
    // Its overdue heartbeat races with its work.
    await drive(worker, chance(0.25));
    await thaw(all);
  }

  async function meetUpheaval(boundary: Boundary) {
    // Besides the frozen ones, a worker stands still while another thaws.
    const standing = workers.flatMap((worker) => (worker.isAlive && worker.boundary) || []);
    // At `commit` the worker holds the database.
    const upheaval = boundary.at !== "commit" && !standing.some(isAfterLastLook) && dealUpheaval(boundary);
    if (upheaval && (await upheave(scene, upheaval))) story.push(`${upheaval} at ${boundary.name}`);
  }

  async function drive(worker: Worker, beatsFirst = false) {
    for (let beat = beatsFirst; await worker.next(beat); ) {
      const { boundary } = worker;
      checkHolders(worker, boundary);
      for (const each of frozen) each.left--;
      if (boundary.at === "sleep") pass(boundary.ms);
      if (boundary.at !== "commit" && boundary.at !== "request") await thaw();
      beat = boundary.at === "sleep" || boundary.at === "request";

      if (boundary.post) await checkPost(scene, boundary.post);
      await meetUpheaval(boundary);
      const fault = deal(boundary);
      if (fault) story.push(`${fault} at ${boundary.name}`);
      if (boundary.at === "request") meet(fault as Outage, worker);
      if (fault === "kill") await worker.kill();
      if (fault === "clock jump") scene.clock.jump(pick(JUMPS_MS));
      if (fault === "database restart") await restartDatabase();
      if (fault === "freeze") {
        worker.freeze();
        frozen.push({ worker, left: pick([1000, 30, 10, 3]) });
        return pass(PAST_THE_LEASE_MS);
      }
    }
    const unexplained = worker.errors.filter((error) => !error.includes("There is no connection to PostgreSQL"));
    expect(unexplained, "A step broke").toEqual([]);
    await checkInvariants(scene);
  }

  for (let started = 0, quiet = false; started < MOST_WORKERS; started++) {
    const [worker, told] = [scene.startWorker(), story.length];
    workers.push(worker);
    await drive(worker);
    if (worker.isAlive || worker.wasKilled) continue;
    await thaw(true);
    const isClosed = (await scene.maintain()) === "closed";
    if (isClosed && quiet && story.length === told) break;
    quiet = isClosed;
    if (!quiet && chance(0.5)) scene.source.reply(scene.source.post(`How do I use theme ${started}?`), "Thanks, all!");
    pass(6 * MINUTE);
    await scene.inStore(() => attend(scene));
  }
  await checkFinished(scene);
}
