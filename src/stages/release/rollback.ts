import { findRevert } from "../../adapters/forges/git/history.ts";
import { refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { moveTask } from "../common/move-task.ts";
import { targetHead } from "../common/patch.ts";
import type { Leased } from "../step.ts";
import { land } from "./merge.ts";

/** Reverts the commit that landed, as carefully as it was merged, and returns the problem to triage. */
export async function rollBack(context: Leased, task: Task): Promise<void> {
  const { landed, status, task_id } = task;
  if (!landed || !["release_ready", "rollback_required"].includes(status)) {
    throw illegalMove(
      task_id,
      status,
      "be rolled back",
      "Only a merged fix that is unreleased, or fails in its release, can be.",
    );
  }
  const target = await targetHead(context);
  const revert = (await findRevert(context.git, landed, target)) ?? (await landRevert(context, task, landed, target));
  const reason = `${shortCommit(revert)} rolled it back`;
  await context.store.transaction((tx) => moveTask(tx, context, task, "triaged", { reason, evidence: [revert] }));
}

function landRevert(context: Leased, { cluster_id }: Task, landed: string, target: string): Promise<string> {
  return Workbench.use(context.git, async (bench) => {
    const result = await bench.revert(target, landed, await context.git.identity());
    if ("conflicts" in result) {
      const why =
        result.conflicts.length > 0
          ? `later changes to ${listOf(result.conflicts)} are in the way`
          : "the target no longer has its changes";
      throw refused(
        "revert_conflict",
        `${shortCommit(landed)} cannot be reverted: ${why}.`,
        `Undo what is left by hand, then run \`hearsay triage ${cluster_id}\`.`,
      );
    }
    await land(context, bench, target, result.commit);
    return result.commit;
  });
}
