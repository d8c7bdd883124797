import { refused } from "../core/errors.ts";
import type { Actor } from "../core/roles.ts";
import type { Project } from "../domain/project.ts";
import type { Leased } from "../domain/step.ts";
import { acquireLease, fence, type Lease, leaseLost, liveLeases, releaseLease, renewLease } from "../store/leases.ts";
import type { Transact } from "../store/store.ts";
import { isProcessId, processId } from "../system/host.ts";

const LEASE_MS = 60_000;
const HEARTBEAT_MS = 5000;

/** The project as the holder of `lease` sees it: each of its transactions starts with the fence. */
export function underLease(project: Project, actor: Actor, lease: Lease): Leased {
  const transaction: Transact = (work) =>
    project.store.transaction(async (tx) => {
      await fence(tx, lease);
      return work(tx);
    });
  return { ...project, actor, lease, store: { ...project.store, transaction } };
}

/** Runs `work` as the only writer on `subject`. If the lease is lost on the way, its signal aborts. */
export async function withLease<Result>(
  project: Project,
  actor: Actor,
  subject: string,
  work: (context: Leased) => Promise<Result>,
  ttlMs = LEASE_MS,
): Promise<Result> {
  const { db } = project.store;
  const lease = await acquireLease(db, subject, processId(), ttlMs);
  if (!lease) {
    const [live] = await liveLeases(db, subject);
    const holder = live && !isProcessId(live.holder) ? live.holder : "another Hearsay process";
    throw refused(
      "lease_held",
      `${subject} is held by ${holder}.`,
      "Wait for it to finish; `hearsay status` shows it.",
    );
  }

  // Not AbortSignal.any: Node 20 leaks one entry on the long-lived signal for each call.
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(project.signal.reason);
  project.signal.addEventListener("abort", interrupt);
  const heartbeat = setInterval(async () => {
    // A renewal that throws does not mean that the lease is lost. The next transaction checks the fencing token.
    const holds = await renewLease(db, lease, ttlMs).catch(() => true);
    if (!holds) controller.abort(leaseLost(subject));
  }, HEARTBEAT_MS);
  try {
    project.signal.throwIfAborted();
    return await work({ ...underLease(project, actor, lease), signal: controller.signal });
  } finally {
    clearInterval(heartbeat);
    project.signal.removeEventListener("abort", interrupt);
    await releaseLease(db, lease);
    await project.store.ref?.saveAfterAct();
  }
}
