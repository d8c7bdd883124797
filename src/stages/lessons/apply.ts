import { isUtf8 } from "node:buffer";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { invalid, refused } from "../../core/errors.ts";
import { type FileEdit, LESSONS_FOLDER } from "../../core/records/lesson.ts";
import type { Actor } from "../../core/roles.ts";
import { listOf } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { saveLessonProposal } from "../../store/lesson-proposals.ts";
import { refuseLinks, replaceFile } from "../../system/checkout-files.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";
import { type ApplyPlan, type ChosenProposals, planApply } from "./proposals/plan.ts";
import { changedFiles, syncProposals } from "./proposals/waiting.ts";

async function refuseUnwritable(root: string, path: string): Promise<void> {
  await refuseLinks(root, path);
  const [bytes] = await filesOnDisk(root).read([path]);
  if (!bytes || isUtf8(bytes) || /^(fffe|feff)/.test(bytes.toString("hex", 0, 2))) return;
  throw invalid("invalid_encoding", `${path} is not UTF-8, so writing it would damage its text.`, "Save it as UTF-8.");
}

async function writeEdits(root: string, edits: readonly FileEdit[]): Promise<void> {
  // Lessons are written last, so that after a crash the lesson is still due and the change is proposed again.
  const rank = ({ path }: FileEdit): number => Number(path.startsWith(`${LESSONS_FOLDER}/`));
  for (const { path, after } of edits.toSorted((a, b) => rank(a) - rank(b))) {
    if (after === null) await rm(join(root, path), { force: true });
    else await replaceFile(root, path, after);
  }
}

/** Writes proposals into the checkout, and commits nothing. Every refusal comes before the first write. */
export async function applyProposals(project: Project, actor: Actor, choice: ChosenProposals): Promise<ApplyPlan> {
  const { root, store } = project;
  const plan = await planApply(project, actor, choice, filesOnDisk(root), async ({ proposal_id, edits }, disk) => {
    for (const { path } of edits) await refuseUnwritable(root, path);
    const changed = changedFiles(edits, disk);
    if (changed.length === 0) return;
    throw refused(
      "stale_proposal",
      `${listOf(changed)} changed after ${proposal_id} was drawn, so it was not applied.`,
      "Run `hearsay lesson review`, which draws it again around that change.",
    );
  });
  for (const proposal of plan.steps) {
    await writeEdits(root, proposal.edits);
    await store.transaction((tx) => saveLessonProposal(tx, { ...proposal, status: "applied", settled_by: actor.id }));
  }
  if (plan.steps.length > 0) await syncProposals(project, { redraw: true });
  return plan;
}
