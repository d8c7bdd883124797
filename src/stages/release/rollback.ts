import { findRevert } from "../../adapters/forges/git/history.ts";
import { pushBranch, remoteHead } from "../../adapters/forges/git/remote.ts";
import { refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Forge } from "../../core/ports/forge.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { assertMayPublish, fetchTarget, forgeOf } from "../../domain/outward/forge.ts";
import type { Leased } from "../../domain/step.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { land } from "./merge.ts";
import { branchOf } from "./pull-request.ts";
import { describeRevert } from "./pull-text.ts";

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
  await fetchTarget(context);
  const target = await targetHead(context);
  const forge = forgeOf(context);
  const revert =
    (await findRevert(context.git, landed, target)) ??
    (await (forge ? proposeRevert(context, forge, task, landed, target) : landRevert(context, task, landed, target)));
  const reason = `${shortCommit(revert)} rolled it back`;
  await context.store.transaction((tx) => moveTask(tx, context, task, "triaged", { reason, evidence: [revert] }));
}

function landRevert(context: Leased, task: Task, landed: string, target: string): Promise<string> {
  return Workbench.use(context.git, async (bench) => {
    const commit = await makeRevert(context, bench, task, landed, target);
    await land(context, bench, target, commit);
    return commit;
  });
}

/** On a forge the revert is a pull request for a person to merge, and nothing is rolled back until they have. */
async function proposeRevert(
  context: Leased,
  forge: Forge,
  task: Task,
  landed: string,
  target: string,
): Promise<string> {
  const { git } = context;
  const branch = `${branchOf(task)}-revert`;
  let pull = await forge.findPull(branch, task.created_at);
  if (pull?.landed && (await git.isAncestor(pull.landed, target))) return pull.landed;
  if (!pull || pull.state === "closed") {
    await assertMayPublish(context);
    if (!(await remoteHead(git, forge, branch))) {
      await Workbench.use(git, async (bench) => {
        const commit = await makeRevert(context, bench, task, landed, target);
        await bench.export(commit, git);
        await pushBranch(git, forge, { branch, commit });
      });
    }
    pull = await forge.openPull(branch, describeRevert(task, landed));
  }
  throw refused(
    "revert_waiting",
    `The revert waits in ${pull.url}.`,
    `Merge it there, then run \`hearsay task rollback ${task.task_id}\` again.`,
  );
}

async function makeRevert(
  { git }: Leased,
  bench: Workbench,
  { cluster_id }: Task,
  landed: string,
  target: string,
): Promise<string> {
  const result = await bench.revert(target, landed, await git.identity());
  if ("commit" in result) return result.commit;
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
