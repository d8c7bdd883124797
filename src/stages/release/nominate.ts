import picomatch from "picomatch";
import { findRevertOfChange, listTagsWithChange } from "../../adapters/forges/git/copies.ts";
import { findRevert, listTagsWithPatch } from "../../adapters/forges/git/history.ts";
import { gitRemoteName, isMirrored, tagRef, targetRef } from "../../adapters/forges/git/refs.ts";
import { invalid } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { requireAllowed, requireState } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { provenAttempt, targetHead } from "../../domain/tasks/patch.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { linkedAttempt } from "../../store/links.ts";
import { forgetVerifications, updateTask } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import { awaitsProof } from "./prove-linked.ts";

type ReleaseOrRevert = { tag: string } | { revert: string } | undefined;

/** Finds the first release tag that has a merged fix, or the commit that reverted it. */
export const releaseStep: Step = taskStep({
  name: "release",
  role: "releaser",
  permission: "release",
  states: ["release_ready"],
  waitKind: "release",
  async assess(project, task) {
    if (!task.landed || (await awaitsProof(project.store.db, task))) return undefined;
    const found = await findReleaseOrRevert(project, task);
    if (found)
      return {
        action: "tag" in found ? `record its release in ${found.tag}` : "return it to triage, since it was reverted",
      };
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
    const found = await findReleaseOrRevert(context, task);
    if (!found) return "no release has it";
    if ("tag" in found) return recordRelease(context, task, found.tag);
    const reason = `${shortCommit(found.revert)} reverted it before any release`;
    await context.store.transaction((tx) =>
      moveTask(tx, context, task, "triaged", { reason, evidence: [found.revert] }),
    );
    return reason;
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

async function findReleaseOrRevert(project: Project, task: Task): Promise<ReleaseOrRevert> {
  const [tag] = await candidateTags(project, task);
  if (tag) return { tag };
  const target = await targetHead(project);
  const linked = await linkedAttempt(project.store.db, task.task_id);
  const revert = linked
    ? await findRevertOfChange(project.git, linked, target)
    : task.landed && (await findRevert(project.git, task.landed, target));
  return revert ? { revert } : undefined;
}

async function recordRelease(context: Leased, task: Task, tag: string): Promise<string> {
  const reason = `${tag} is nominated as its release`;
  await context.store.transaction(async (tx) => {
    await updateTask(tx, task.task_id, { release: tag });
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
