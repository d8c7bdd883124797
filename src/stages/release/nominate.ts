import { listTagsWithChange } from "../../adapters/forges/git/copies.ts";
import { findRevert, listTagsWithPatch } from "../../adapters/forges/git/history.ts";
import { tagRef } from "../../adapters/forges/git/refs.ts";
import { listReleases } from "../../adapters/forges/git/tags.ts";
import { type HearsayError, invalid } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { releaseJudge } from "../../core/releases.ts";
import { listOf } from "../../core/text.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { type Awaited, findAwaited, tagsOf } from "../../domain/releases/awaited.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { requireAllowed, requireState } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { provenAttempt } from "../../domain/tasks/patch.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { linkedAttempt } from "../../store/links.ts";
import { forgetVerifications, updateTask } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import { awaitsProof } from "./prove-linked.ts";
import { waitForRelease } from "./release-wait.ts";

/** Finds the first release tag that has a merged fix. */
export const releaseStep: Step = taskStep({
  name: "release",
  role: "releaser",
  permission: "release",
  states: ["release_ready"],
  waitKind: "release",
  async assess(project, task) {
    if (!task.landed || (await awaitsProof(project.store.db, task))) return undefined;
    const { tags, missing } = await findCandidates(project, task);
    return tags[0] ? { action: `record its release in ${tags[0]}` } : waitForRelease(project, task, missing);
  },
  async run(context, task) {
    const [tag] = await candidateTags(context, task);
    return tag ? recordRelease(context, task, tag) : "no release has it";
  },
});

/** The releases that seem to have the task's fix, oldest first. */
export async function candidateTags(project: Project, task: Task): Promise<string[]> {
  return (await findCandidates(project, task)).tags;
}

/** A fix to several packages has no release until each has one. Then it goes by the package that it changed most. */
async function findCandidates(project: Project, task: Task): Promise<{ tags: string[]; missing: Awaited[] }> {
  const { git, store, config } = project;
  const tags = await listTagsWithFix(project, task);
  const { files } = (await linkedAttempt(store.db, task.task_id)) ?? (await provenAttempt(store.db, task));
  const awaited = task.landed ? await findAwaited(git, config, task.landed, files) : [];
  const missing = awaited.filter((part) => tagsOf(part, tags).length === 0);
  const [main] = awaited;
  return { tags: missing.length > 0 ? [] : main ? tagsOf(main, tags) : tags, missing };
}

async function listTagsWithFix({ git, store, config }: Project, task: Task): Promise<string[]> {
  const linked = await linkedAttempt(store.db, task.task_id);
  if (linked) return listTagsWithChange(git, linked, config);
  const { landed } = task;
  if (!landed) return [];
  const attempt = await provenAttempt(store.db, task);
  const tags: string[] = [];
  for (const tag of await listTagsWithPatch(git, attempt, config, landed)) {
    if (await mayHaveFix(git, tagRef(config, tag), landed)) tags.push(tag);
  }
  const base = config.forge.kind !== "git" && (await git.findCommit(`${landed}^`));
  if (!base) return tags;
  // A merge queue writes its own message, so a backport of what it landed may have no trailer.
  const copies = await listTagsWithChange(git, { base, head: landed, files: attempt.files }, config);
  const found = new Set([...tags, ...copies]);
  return found.size === tags.length
    ? tags
    : (await listReleases(git, config)).map(({ tag }) => tag).filter((tag) => found.has(tag));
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
  requireState(task, "release");
  await requireRelease(context, tag);
  await requireAllowed(context, task, "release");
  if (task.landed && (await isOlderThanFix(context.git, tagRef(context.config, tag), task.landed))) {
    throw invalid("unknown_release", `${tag} is older than the fix.`, "Name a release that was made after the merge.");
  }
  await recordRelease(context, task, tag);
}

async function requireRelease({ git, config }: Project, tag: string): Promise<void> {
  const refuse = (why: string, cure: string): HearsayError => invalid("unknown_release", `${tag} ${why}.`, cure);
  const objection = releaseJudge(config)(tag);
  const commit = await git.findCommit(tagRef(config, tag));
  if (!commit || objection === "outside_pattern")
    throw refuse(`is not a tag that matches release.tags (${config.release.tags})`, "`git tag` lists the tags.");
  if (objection === "no_version")
    throw refuse("is not a version", "Tag the release with its version, and name that tag.");
  if (objection === "pre_release")
    throw refuse("is a pre-release", "Name a final release, or set release.prereleases to true in hearsay.yaml.");
  const exact = (await listReleases(git, config, [`--points-at=${commit}`])).map((release) => release.tag);
  if (!exact.includes(tag))
    throw refuse("stands for a more exact version", `Name ${listOf(exact, "or") || "that version's own tag"}.`);
}
