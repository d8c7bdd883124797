import picomatch from "picomatch";
import { listTagsWithChange } from "../../adapters/forges/git/copies.ts";
import { findRevert, listTagsWithPatch } from "../../adapters/forges/git/history.ts";
import { gitRemoteName, isMirrored, tagRef, targetRef } from "../../adapters/forges/git/refs.ts";
import { invalid } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { requireAllowed, requireState } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { provenAttempt } from "../../domain/tasks/patch.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { linkedAttempt } from "../../store/links.ts";
import { forgetVerifications, updateTask } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import { awaitsProof } from "./prove-linked.ts";

/** Finds the first release tag that has a merged fix. */
export const releaseStep: Step = taskStep({
  name: "release",
  role: "releaser",
  permission: "release",
  states: ["release_ready"],
  waitKind: "release",
  async assess(project, task) {
    if (!task.landed || (await awaitsProof(project.store.db, task))) return undefined;
    const [tag] = await candidateTags(project, task);
    if (tag) return { action: `record its release in ${tag}` };
    const { config } = project;
    const isUnproven = (await provenAttempt(project.store.db, task)).status !== "proven";
    return {
      on: "a release",
      why: `it is merged${isUnproven ? " but not proven" : ""}, and no ${config.release.tags} tag has it yet`,
      operation: null,
      input: isMirrored(config)
        ? { ref: targetRef(config), remote: gitRemoteName(config) ?? "origin" }
        : { ref: config.project.target, remote: null },
    };
  },
  async run(context, task) {
    const [tag] = await candidateTags(context, task);
    return tag ? recordRelease(context, task, tag) : "no release has it";
  },
});

/** The tags that seem to have the task's fix, oldest first. */
export async function candidateTags({ git, store, config }: Project, task: Task): Promise<string[]> {
  const linked = await linkedAttempt(store.db, task.task_id);
  if (linked) return listTagsWithChange(git, linked, config);
  const tags: string[] = [];
  for (const tag of await listTagsWithPatch(git, await provenAttempt(store.db, task), config, task.landed)) {
    if (task.landed && (await mayHaveFix(git, tagRef(config, tag), task.landed))) tags.push(tag);
  }
  return tags;
}

async function isOlderThanFix(git: Git, tag: string, landed: string): Promise<boolean> {
  return git.isAncestor(tag, `${landed}^`);
}

async function mayHaveFix(git: Git, tag: string, landed: string): Promise<boolean> {
  return !(await isOlderThanFix(git, tag, landed)) && !(await findRevert(git, landed, tag));
}

async function recordRelease(context: Leased, task: Task, tag: string): Promise<string> {
  const reason = `${tag} is nominated as its release`;
  const release_commit = await context.git.commit(tagRef(context.config, tag));
  await context.store.transaction(async (tx) => {
    await updateTask(tx, task.task_id, { release: tag, release_commit });
    if (task.status !== "released") await moveTask(tx, context, task, "released", { reason, evidence: [tag] });
    // A person who names a release asks for it to be checked anew.
    await forgetVerifications(tx, task.task_id, tag);
  });
  return reason;
}

/** A person's word that a release has the fix, for when history does not show it. It is verified like any other. */
export async function nominateByHand(context: Leased, task: Task, tag: string): Promise<void> {
  await fetchTarget(context);
  const pattern = context.config.release.tags;
  requireState(task, "release");
  if (
    !picomatch.isMatch(tag, pattern, { bash: true }) ||
    !(await context.git.findCommit(tagRef(context.config, tag)))
  ) {
    throw invalid(
      "unknown_release",
      `${tag} is not a tag that matches release.tags (${pattern}).`,
      "`git tag` lists the tags.",
    );
  }
  await requireAllowed(context, task, "release");
  if (task.landed && (await isOlderThanFix(context.git, tagRef(context.config, tag), task.landed))) {
    throw invalid("unknown_release", `${tag} is older than the fix.`, "Name a release that was made after the merge.");
  }
  await recordRelease(context, task, tag);
}
