import { findRevert } from "../../adapters/forges/git/history.ts";
import { refused } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { requireOpenDoor } from "../../domain/outward/door.ts";
import { advanceTarget, fetchTarget, openForge, type ProjectForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { linkedAttempt } from "../../store/links.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { pullBranch } from "./pull-request.ts";
import { describeRevert } from "./pull-text.ts";

/** Reverts the commit that landed, as carefully as it was merged, and returns the problem to triage. */
export async function rollBack(context: Leased, task: Task): Promise<void> {
  await requireRevertible(context, task);
  await requireAllowed(context, task, "rollback");
  const landed = task.landed ?? "";
  await fetchTarget(context);
  const target = await targetHead(context);
  const forge = openForge(context);
  const revert =
    (await findRevert(context.git, landed, target)) ??
    (await (forge ? proposeRevert(context, forge, task, landed, target) : landRevert(context, task, landed, target)));
  const reason = `${shortCommit(revert)} rolled it back`;
  await context.store.transaction((tx) => moveTask(tx, context, task, "triaged", { reason, evidence: [revert] }));
}

function landRevert(context: Leased, task: Task, landed: string, target: string): Promise<string> {
  return Workbench.use(context.git, async (bench) => {
    const commit = await makeRevert(context, bench, task, landed, target);
    await bench.export(commit, context.git);
    await advanceTarget(context, "revert", target, commit);
    return commit;
  });
}

/** On a forge the revert is a pull request for a person to merge, and nothing is rolled back until they have. */
async function proposeRevert(
  context: Leased,
  forge: ProjectForge,
  task: Task,
  landed: string,
  target: string,
): Promise<string> {
  const { git } = context;
  const branch = `${pullBranch(task)}-revert`;
  let pull = await forge.findPull(branch, task.created_at);
  if (pull?.landed && (await git.isAncestor(pull.landed, target))) return pull.landed;
  if (!pull || pull.state === "closed") {
    await requireOpenDoor(context, context.store.db, "publish");
    if (!(await forge.branchHead(branch))) {
      await Workbench.use(git, async (bench) => {
        const commit = await makeRevert(context, bench, task, landed, target);
        await bench.export(commit, git);
        await forge.pushBranch({ branch, commit });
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

/** A rollback reverts one commit, which would leave the rest of a linked range in place. */
async function requireRevertible(project: Project, { task_id }: Task): Promise<void> {
  const { git, store } = project;
  const linked = await linkedAttempt(store.db, task_id);
  if (!linked || (await git.findCommit(`${linked.head}^`)) === linked.base) return;
  if (await findRevert(git, linked.head, await targetHead(project))) return;
  throw refused(
    "range_rollback",
    `The fix of ${task_id} is several commits, and Hearsay reverts only one.`,
    `Run \`git revert ${shortCommit(linked.base)}..${shortCommit(linked.head)}\`, then this command again.`,
  );
}
