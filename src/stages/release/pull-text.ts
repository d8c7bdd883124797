import { taskTrailer } from "../../adapters/forges/git/history.ts";
import { defuse } from "../../adapters/markup/defuse.ts";
import type { PullText } from "../../core/ports/forge.ts";
import type { Proof } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { oneLine } from "../../core/text.ts";
import { proofAsMarkdown } from "../../core/wording/evidence-markdown.ts";
import type { ProvenAttempt } from "../../domain/tasks/patch.ts";

function titleOf({ contract }: Task): string {
  return defuse(oneLine(contract.goal, 72));
}

export function describePull(task: Task, { proof }: ProvenAttempt, waived: readonly string[]): PullText {
  const parts = [
    proofAsMarkdown({ ...forPublic(proof), waived: waived.map((code) => ({ code, reason: "" })) }).trimEnd(),
    "A push to this branch voids the approval, and Hearsay will then not merge it.",
    taskTrailer(task.task_id),
  ];
  return { title: titleOf(task), body: parts.join("\n\n") };
}

/** Only what Hearsay measured, and what the diff shows anyway. A log or a failure's message may quote a reporter. */
function forPublic(proof: Proof): Proof {
  const { reasons, suspicions, tests, checks, changed_expectations = [] } = proof;
  return {
    ...proof,
    notes: proof.notes?.map(defuse),
    reasons: reasons.map((reason) => ({ ...reason, message: "" })),
    suspicions: suspicions.map(({ code }) => ({ code, message: "" })),
    tests: tests.map((test) => ({ ...test, id: defuse(test.id), message: null })),
    checks: checks.map((check) => ({ ...check, name: defuse(check.name), command: "", log: "" })),
    changed_expectations: changed_expectations.map(({ kind, id, file, before, after }) => ({
      kind,
      id: defuse(id),
      file: defuse(file),
      before: defuse(before),
      after: defuse(after),
    })),
  };
}

/** The trailer lets a squashed fix be followed to its release. */
export function mergeMessage(task: Task): PullText {
  return { title: titleOf(task), body: taskTrailer(task.task_id) };
}

export function describeRevert(task: Task, landed: string): PullText {
  return { title: `Revert: ${titleOf(task)}`, body: `This reverts commit ${landed}.` };
}
