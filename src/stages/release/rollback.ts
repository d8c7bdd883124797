import { refused } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { requireOpenDoor } from "../../domain/outward/door.ts";
import { advanceTarget, fetchTarget, openForge, type ProjectForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { locateFix } from "../../domain/tasks/landing.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { linkedAttempt } from "../../store/links.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { pullBranch } from "./pull-request.ts";
import { describeRevert } from "./pull-text.ts";

/** Reverts the commit that landed, as carefully as it was merged, and returns the problem to triage. */
export async function rollBack(context: Leased, task: Task): Promise<void> {
  await requireAllowed(context, task, "rollback");
  await fetchTarget(context);
  const target = await targetHead(context);
  const fix = await locateFix(context, task);
  const revert = fix?.is === "merged" ? await revertFix(context, task, fix.commit, target) : undefined;
  const commit = revert ?? (fix?.is === "reverted" ? fix.commit : undefined);
  const reason = commit
    ? `${shortCommit(commit)} rolled it back`
    : `${context.config.project.target} no longer has its changes`;
  await context.store.transaction((tx) =>
    moveTask(tx, context, task, "triaged", { reason, evidence: [commit ?? target] }),
  );
}

/** Returns the commit that reverted `landed`, or nothing if its changes were undone already. */
async function revertFix(context: Leased, task: Task, landed: string, target: string): Promise<string | undefined> {
  await requireOneCommit(context, task);
  const forge = openForge(context);
  if (forge) return proposeRevert(context, forge, task, landed, target);
  const commit = await makeRevert(context, task, landed, target);
  if (commit) await advanceTarget(context, "revert", target, commit);
  return commit;
}

/** On a forge the revert is a pull request for a person to merge, and nothing is rolled back until they have. */
async function proposeRevert(
  context: Leased,
  forge: ProjectForge,
  task: Task,
  landed: string,
  target: string,
): Promise<string | undefined> {
  const { git } = context;
  const branch = `${pullBranch(task)}-revert`;
  let pull = await forge.findPull(branch, task.created_at);
  if (pull?.landed && (await git.isAncestor(pull.landed, target))) return pull.landed;
  if (!pull || pull.state === "closed") {
    await requireOpenDoor(context, context.store.db, "publish");
    if (!(await forge.branchHead(branch))) {
      const commit = await makeRevert(context, task, landed, target);
      if (!commit) return undefined;
      await forge.pushBranch({ branch, commit });
    }
    pull = await forge.openPull(branch, await describeRevert(context, landed));
  }
  throw refused(
    "revert_waiting",
    `The revert waits in ${pull.url}.`,
    `Merge it there, then run \`hearsay task rollback ${task.task_id}\` again.`,
  );
}

/** Makes the revert in the project's object store. There is none to make if it would change no file. */
function makeRevert({ git }: Leased, task: Task, landed: string, target: string): Promise<string | undefined> {
  return Workbench.use(git, async (bench) => {
    const result = await bench.revert(target, landed, await git.identity());
    if ("commit" in result) return bench.export(result.commit, git).then(() => result.commit);
    if (result.conflicts.length === 0) return undefined;
    throw refused(
      "revert_conflict",
      `${shortCommit(landed)} cannot be reverted: later changes to ${listOf(result.conflicts)} are in the way.`,
      revertByHand(task, `--mainline 1 ${shortCommit(landed)}`),
    );
  });
}

/** A rollback reverts one commit, which would leave the rest of a linked range in place. */
async function requireOneCommit({ git, store }: Project, task: Task): Promise<void> {
  const linked = await linkedAttempt(store.db, task.task_id);
  if (!linked || (await git.findCommit(`${linked.head}^`)) === linked.base) return;
  throw refused(
    "range_rollback",
    `The fix of ${task.task_id} is several commits, and Hearsay reverts only one.`,
    revertByHand(task, `${shortCommit(linked.base)}..${shortCommit(linked.head)}`),
  );
}

function revertByHand({ cluster_id }: Task, commits: string): string {
  const close = `hearsay cluster close ${cluster_id} --as obsolete --reason "..."`;
  return `Run \`git revert ${commits}\` and keep its message, then this command again. To leave the code as it is, run \`${close}\`.`;
}
