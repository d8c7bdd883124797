import type { TaskView } from "../../operations/task/view.ts";
import { Offset, pageOf, type ToolSpec, tool } from "../tool.ts";

const DIFF_A_PAGE = 24_000;
const TASK = { task_id: "The task's id, or its problem's." };
const ADVICE = { risk: "Risks that remain.", recommendation: "Advice for the release." };

/** Without the agents' logs, the history and the proofs of earlier attempts. */
function summarizeTask(view: TaskView): object {
  const { task_id, cluster_id, status, contract, workspace, head, proof, trial_merge, approval } = view;
  const { lessons, reviews, waivers, pending } = view;
  const attempts = view.attempts.map(({ number, worker, status, head, report, failure }) => ({
    ...{ number, worker, status },
    ...{ head, report, failure },
  }));
  const base = view.attempts.at(-1)?.base ?? null;
  return {
    ...{ task_id, cluster_id, status, contract, workspace, base, head, proof, trial_merge, approval },
    ...{ lessons, attempts, reviews, waivers, pending },
  };
}

export const taskTools: ToolSpec[] = [
  tool({
    operation: "task list",
    description: "List tasks, newest first. `accepted` ones can be claimed, and `review_pending` ones need a review.",
    fields: { status: "Only tasks in this state.", limit: "How many to return." },
    present: (tasks) =>
      tasks.map(({ task_id, cluster_id, status, contract: { goal } }) => ({ task_id, cluster_id, status, goal })),
  }),
  tool({
    operation: "task show",
    description:
      "Read a task: its contract, its latest head with the proof, why earlier attempts failed, the reviews, and the lessons that bear on it.",
    fields: TASK,
    present: summarizeTask,
  }),
  tool({
    operation: "task show",
    name: "task_diff",
    description: "Read a task's latest patch, with the head that it makes. Call again until `next_offset` is null.",
    fields: TASK,
    view: { offset: Offset.describe("The `next_offset` of the last call.") },
    fixed: () => ({ diff: true }),
    present({ task_id, head, attempts, diff = "" }, { offset }) {
      const { page, next_offset } = pageOf(diff, offset, DIFF_A_PAGE);
      return { task_id, base: attempts.at(-1)?.base ?? null, head, next_offset, diff: page };
    },
  }),
  tool({
    operation: "task claim",
    description:
      "Take an accepted task for a day, which uses one of its attempts. Edit the clone at `workspace`; if that is null, work in your own clone at the commit `base`. Meet the contract with a fix and a test that fails without it, then call task_submit.",
    fields: { ...TASK, fresh: "Start from the target as it is now, not from the base of your last attempt." },
    fixed: (isLocal) => ({ clone: isLocal }),
    present: summarizeTask,
  }),
  tool({
    operation: "task renew",
    description: "Extend your claim to a day from now. A claim that runs out costs its attempt.",
    fields: TASK,
  }),
  tool({
    operation: "task submit",
    description:
      "Offer your work, and wait while Hearsay proves it: the new test has to fail at `base` and pass with the fix, and nothing else may break. Only a `proof.verdict` of `pass` is success. After `fail`, mend it and submit again, which is the next attempt.",
    fields: {
      ...TASK,
      patch:
        "Your whole change as one unified diff against `base`, new files included. Left out, the files in `workspace` are taken.",
      hypothesis: "The cause, as you understand it.",
      summary: "What you changed.",
      ...ADVICE,
    },
    present: summarizeTask,
  }),
  tool({
    operation: "task unclaim",
    description: "Give a task back without a patch.",
    fields: {
      ...TASK,
      reason: "What you learnt, for whoever is next.",
      cannot_reproduce: "The problem does not occur, so return it to triage.",
    },
    present: summarizeTask,
  }),
  tool({
    operation: "task prove",
    description: "Run the proof of a task's latest patch again, as after an interruption. It uses no attempt.",
    fields: TASK,
    present: summarizeTask,
  }),
  tool({
    operation: "task review",
    description:
      "Approve another worker's patch, or send it back. First read all of task_diff, and the contract and `proof.suspicions` in task_show. Approving runs a trial merge, and merges nothing.",
    fields: {
      ...TASK,
      verdict: "request_changes needs a finding.",
      head: "The commit that you read. The review is refused if the task has moved on from it.",
      finding: "What to change, each as `FILE:LINE: TEXT` or just the text.",
      ...ADVICE,
    },
    required: ["head"],
    present: summarizeTask,
  }),
];
