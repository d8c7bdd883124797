import { HearsayError, refused } from "../../../core/errors.ts";
import type { Actor } from "../../../core/roles.ts";
import { listOf } from "../../../core/text.ts";
import type { Project } from "../../../domain/project.ts";
import type { StoredLessonProposal } from "../../../store/lesson-proposals.ts";
import type { FileSource } from "../../../verify/cases/source.ts";
import { authorizeApplying } from "./authorize.ts";
import { editedPaths, readTexts, type Texts } from "./files.ts";
import { replay } from "./replay.ts";
import { changedFiles, refuseOutsideEdits } from "./waiting.ts";

export interface ChosenProposals {
  proposals: StoredLessonProposal[];
  /** Leave out those that are refused, instead of stopping. */
  lenient: boolean;
}

export interface ApplyPlan {
  /** The proposals to apply, in order. Each one's edits start from the files as the one before leaves them. */
  steps: StoredLessonProposal[];
  skipped: Array<{ proposal_id: string; code: string; message: string; hint: string }>;
}

/** Applies the proposals in turn to a copy of the files, and writes nothing. `vet` refuses one by throwing. */
export async function planApply(
  project: Project,
  actor: Actor,
  { proposals, lenient }: ChosenProposals,
  source: FileSource,
  vet: (proposal: StoredLessonProposal, start: Texts) => Promise<void>,
): Promise<ApplyPlan> {
  const start = await readTexts(source, editedPaths(proposals));
  const texts = new Map(start);
  const plan: ApplyPlan = { steps: [], skipped: [] };
  const errors: HearsayError[] = [];
  for (const proposal of proposals) {
    const { proposal_id } = proposal;
    try {
      refuseOutsideEdits(project, [proposal]);
      await authorizeApplying(project, actor, proposal);
      await vet(proposal, start);
      const edits = replay(project, proposal.edits, texts);
      if (!edits) {
        throw refused(
          "conflicting_proposal",
          `${proposal_id} disagrees with what ${listOf(changedFiles(proposal.edits, texts))} would hold before it.`,
          "Land what it builds on first, or run `hearsay lesson review` to draw it again.",
        );
      }
      await authorizeApplying(project, actor, { ...proposal, edits });
      for (const { path, after } of edits) texts.set(path, after);
      plan.steps.push({ ...proposal, edits });
    } catch (error) {
      if (!lenient || !(error instanceof HearsayError)) throw error;
      errors.push(error);
      plan.skipped.push({ proposal_id, code: error.code, message: error.message, hint: error.hint });
    }
  }
  if (plan.steps.length === 0 && errors[0]) throw errors[0];
  return plan;
}
