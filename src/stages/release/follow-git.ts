import { canMove, type State, statesFrom } from "../../core/lifecycle.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { findTagChange, locateFix } from "../../domain/tasks/landing.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { forgetVerifications, updateTask } from "../../store/tasks.ts";
import { candidateTags } from "./nominate.ts";

/** What git now says against a task's record: its fix has a new commit, or the task belongs in another state. */
type Correction = { reason: string } & ({ landed: string } | { to: State; evidence: string });

/** Moves a merged task back to where the facts put it, after a revert, a reset, or a change to its release's tag. */
export const followGitStep: Step = taskStep({
  name: "follow-git",
  role: "releaser",
  permission: "release",
  states: statesFrom("release_ready", "notification_failed"),
  async assess(project, task) {
    const found = await findCorrection(project, task);
    return found && { action: `${"to" in found ? `move it to ${found.to}` : "follow its fix"}: ${found.reason}` };
  },
  run: followGit,
});

async function findCorrection(project: Project, task: Task): Promise<Correction | undefined> {
  const { status, landed, release, release_commit } = task;
  const fix = await locateFix(project, task);
  if (fix?.is === "merged" && fix.commit !== landed)
    return { landed: fix.commit, reason: `${shortCommit(landed ?? "")} was rewritten as ${shortCommit(fix.commit)}` };
  // A release that has the fix stays one, whatever the target was reset to.
  const isLost =
    // A rollback that is under way is ended by the person who runs it.
    (fix?.is === "reverted" && status !== "rollback_required") ||
    (fix?.is === "dropped" && status === "release_ready" && (await candidateTags(project, task)).length === 0);
  if (isLost) {
    const to = canMove(status, "reopened") ? "reopened" : "triaged";
    const commit = shortCommit(fix.commit);
    const reason =
      fix.is === "reverted"
        ? `${commit} reverted it`
        : `its fix, ${commit}, is no longer on ${project.config.project.target}`;
    return { to, reason, evidence: fix.commit };
  }
  const change = release && (await findTagChange(project, release, release_commit));
  return release && change ? { to: "release_ready", reason: change, evidence: release } : undefined;
}

/** Brings the task's record into line with git, and says what changed. */
export async function followGit(context: Leased, task: Task): Promise<string> {
  // What is missing here may only not have been fetched yet.
  await fetchTarget(context);
  const found = await findCorrection(context, task);
  if (!found) return "git agrees with its record";
  const { task_id } = task;
  await context.store.transaction(async (tx) => {
    if ("landed" in found) return updateTask(tx, task_id, { landed: found.landed });
    if (found.to === "release_ready") {
      await updateTask(tx, task_id, { release: null, release_commit: null });
      await forgetVerifications(tx, task_id, found.evidence);
    }
    await moveTask(tx, context, task, found.to, { reason: found.reason, evidence: [found.evidence] });
  });
  return found.reason;
}
