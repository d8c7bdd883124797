import { listOf } from "../../../core/text.ts";
import type { Pending, Step } from "../../../domain/step.ts";
import { compareWaitingProposals, type ProposalComparison, syncProposals } from "./waiting.ts";

function pendingFor({ proposal, hasArrived, changed }: ProposalComparison): Pending {
  const { proposal_id: subject, kind, lesson_id, needs_owner, owner, offered } = proposal;
  if (hasArrived) return { subject, action: `record that its change to ${lesson_id} has arrived` };
  const on = needs_owner.length > 0 ? owner : "a person";
  const what = `a proposal for the lesson ${lesson_id} (${kind})`;
  if (changed.length > 0 && !offered)
    return { subject, on, why: `${what}; ${listOf(changed)} changed since`, command: "hearsay lesson review" };
  return {
    subject,
    on,
    why: offered ? `${what}, offered as ${offered}` : what,
    command: `hearsay lesson proposals ${subject}`,
  };
}

/** Shows what waits, and notices what has landed. It never applies anything. */
export const lessonProposalStep: Step = {
  name: "lesson-proposal",
  role: "maintenance",
  permission: "propose_lessons",
  survey: async (project, subject) =>
    subject === undefined || subject.startsWith("lp-") ? (await compareWaitingProposals(project)).map(pendingFor) : [],
  async run(context) {
    await syncProposals(context);
    return "its change has arrived, so it is applied";
  },
};
