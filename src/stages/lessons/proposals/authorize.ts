import { forbidden } from "../../../core/errors.ts";
import type { LessonProposal } from "../../../core/records/lesson.ts";
import { type Actor, authorize, personActor } from "../../../core/roles.ts";
import { listOf } from "../../../core/text.ts";
import type { Project } from "../../../domain/project.ts";
import { findOwnerConcerns, formatOwners } from "./needs-owner.ts";

async function isLessonOwner({ git }: Project, actor: Actor, owner: string): Promise<boolean> {
  const names = owner.split(/,\s*/);
  const person = personActor(await git.identity(), names);
  if (person.id === actor.id) return person.roles.includes("owner");
  return names.some((name) => (name.match(/<(.*)>/)?.[1] ?? name).toLowerCase() === actor.id.toLowerCase());
}

/** Checks the edits themselves and not the proposal's stored `needs_owner`, since they are what will be written. */
export async function authorizeEdits(project: Project, actor: Actor, proposal: LessonProposal): Promise<void> {
  authorize(actor, "apply_lessons");
  if (actor.roles.includes("owner")) return;
  const { needs_owner, lessonOwner } = findOwnerConcerns(project, proposal.edits);
  if (needs_owner.length === 0 || (lessonOwner && (await isLessonOwner(project, actor, lessonOwner)))) return;
  throw forbidden(
    "needs_owner",
    `${actor.id} may not settle ${proposal.proposal_id}: it ${listOf(needs_owner)}.`,
    `Ask ${lessonOwner ?? formatOwners(project)}.`,
  );
}

/** Adds one rule to `authorizeEdits`: only an owner may apply their own proposal. */
export async function authorizeApplying(project: Project, actor: Actor, proposal: LessonProposal): Promise<void> {
  await authorizeEdits(project, actor, proposal);
  if (proposal.proposed_by !== actor.id || actor.roles.includes("owner")) return;
  throw forbidden(
    "own_proposal",
    `${actor.id} proposed ${proposal.proposal_id}, and so may not apply it.`,
    "Ask another person, or one of those listed under `owners` in hearsay.yaml.",
  );
}
