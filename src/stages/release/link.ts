import { illegalMove, type State, statesFrom } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { type Mover, moveTask } from "../../domain/tasks/move.ts";
import { abortAttempts, addAttempt, savePatch } from "../../store/attempts.ts";
import { markAttemptLinked } from "../../store/links.ts";
import { historyOf, moveCluster } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { updateTask } from "../../store/tasks.ts";
import type { MergedFix } from "./merged-fix.ts";

const UNFIXED_STATES: readonly State[] = [
  ...statesFrom("clustered", "review_pending"),
  "rollback_required",
  "reopened",
];

/** Whether a fix can still be linked to the problem. That includes one closed at its source, as by the fix's own merge. */
export async function isLinkable(
  db: Db,
  { cluster_id, status }: Pick<Cluster, "cluster_id" | "status">,
): Promise<boolean> {
  if (status !== "closed") return UNFIXED_STATES.includes(status);
  // Only the source closes a problem with neither a person nor a task behind the move.
  const closing = (await historyOf(db, cluster_id)).at(-1);
  return closing?.actor === "hearsay" && closing.task_id === null;
}

/** Refuses a problem that can take no fix, and reopens one that was closed at its source. */
export async function openForLink(tx: Db, { actor, store }: Mover, cluster: Cluster, fix: MergedFix): Promise<void> {
  const { cluster_id, status, task_id } = cluster;
  if (!(await isLinkable(tx, cluster))) {
    const hint =
      status === "release_ready" || status === "released"
        ? `It has a fix already: see \`hearsay task show ${task_id}\`.`
        : `If it needs another fix, run \`hearsay cluster reopen ${cluster_id}\` first.`;
    throw illegalMove(cluster_id, status, "have a fix linked", hint);
  }
  if (status !== "closed") return;
  const reason = `It was closed at the source, and ${shortCommit(fix.head)} is now followed as its fix.`;
  await moveCluster(tx, { cluster_id, to: "reopened", actor: actor.id, at: store.now(), reason, evidence: [fix.head] });
}

/** Makes the fix the task's patch, as landed and not yet proven. Whoever is working on the task loses it. */
export async function recordLink(tx: Db, mover: Mover, task: Task, fix: MergedFix): Promise<void> {
  const { task_id } = task;
  const { base, head, files, bundle } = fix;
  const now = mover.store.now();
  await abortAttempts(tx, task_id, `${shortCommit(head)} was linked as the fix instead.`, now);
  const origin = { worker: mover.actor.id, lease_token: 0, started_at: now };
  const { attempt_id } = await addAttempt(tx, task, { ...origin, status: "submitted", base, head, files: [...files] });
  await savePatch(tx, attempt_id, bundle);
  await markAttemptLinked(tx, attempt_id);
  await updateTask(tx, task_id, { landed: head });
  const reason = `${shortCommit(head)}, which is already merged, is linked as its fix`;
  await moveTask(tx, mover, task, "release_ready", { reason, evidence: [attempt_id, head] });
}
