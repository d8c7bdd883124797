import type { TaskAction } from "../../../../src/domain/tasks/eligibility.ts";
import { call } from "../../api/client.ts";
import type { TaskView } from "./words.ts";

export interface Answers {
  task_id: string;
  /** The head that was on screen when the person chose the action. */
  head: string;
  text: string;
  gate: string;
}

export interface ActionForm {
  name: string;
  variant?: "primary" | "danger";
  /** Said before it is done. An action without this is done at once. */
  consequence?: string;
  field?: { name: string; label: string; hint?: string; isOptional?: true; isOneLine?: true };
  done: string;
  run(answers: Answers): Promise<TaskView>;
}

function lines(text: string): string[] {
  return text.split("\n").filter((line) => line.trim() !== "");
}

export const ACTION_FORMS: Record<TaskAction, ActionForm> = {
  start: {
    name: "Start",
    variant: "primary",
    done: "The agents may start.",
    run: ({ task_id }) => call("task start", { task_id }),
  },
  approve: {
    name: "Approve",
    variant: "primary",
    consequence: "The approval counts for this head only. It is void if the patch or the checks change.",
    field: { name: "risk", label: "Risks", hint: "optional, one a line", isOptional: true },
    done: "Approved.",
    run: ({ task_id, head, text }) => call("task review", { task_id, head, verdict: "approve", risk: lines(text) }),
  },
  request_changes: {
    name: "Request changes",
    consequence: "This attempt fails, and the next one is given your findings.",
    field: { name: "finding", label: "Findings", hint: "one a line, such as src/a.js:12: what is wrong" },
    done: "Sent back.",
    run: ({ task_id, head, text }) =>
      call("task review", { task_id, head, verdict: "request_changes", finding: lines(text) }),
  },
  publish: {
    name: "Publish",
    variant: "primary",
    consequence: "Hearsay pushes the patch to the forge and opens a pull request with its evidence.",
    done: "Published.",
    run: ({ task_id, head }) => call("task publish", { task_id, head }),
  },
  merge: {
    name: "Merge",
    variant: "primary",
    consequence: "The approved patch goes onto the target branch, if its checks still pass there.",
    done: "The merge was accepted.",
    run: ({ task_id, head }) => call("task merge", { task_id, head }),
  },
  prove: {
    name: "Prove again",
    done: "The proof was tried again.",
    run: ({ task_id }) => call("task prove", { task_id }),
  },
  waive: {
    name: "Waive",
    consequence:
      "The task goes on without this gate. The waiver stays on record in your name, and is never shown as a pass.",
    field: { name: "reason", label: "Reason" },
    done: "Waived.",
    run: ({ task_id, head, gate, text }) => call("task waive", { task_id, head, gate, reason: text }),
  },
  release: {
    name: "Name a release",
    consequence: "Hearsay finds release tags by itself. Name one only to have the fix checked in that one.",
    field: { name: "tag", label: "Tag", isOneLine: true },
    done: "The release will be checked.",
    run: ({ task_id, text }) => call("task release", { task_id, tag: text }),
  },
  attest: {
    name: "Attest",
    consequence:
      "You vouch for a fix that no test has shown in the release. Replies are drafted, and it is never called verified.",
    field: { name: "reason", label: "How you checked it" },
    done: "Attested.",
    run: ({ task_id, text }) => call("task attest", { task_id, reason: text }),
  },
  rollback: {
    name: "Roll back",
    variant: "danger",
    consequence: "Hearsay reverts the fix on the target branch, and the problem goes back to triage.",
    done: "Rolled back.",
    run: ({ task_id }) => call("task rollback", { task_id }),
  },
  cancel: {
    name: "Cancel task",
    variant: "danger",
    consequence:
      "Any agent at work is stopped, and the problem goes back to triage. Attempts already made still count.",
    field: { name: "reason", label: "Reason" },
    done: "Cancelled.",
    run: ({ task_id, text }) => call("task cancel", { task_id, reason: text }),
  },
};
