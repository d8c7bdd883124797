import { type ToolSpec, tool } from "../tool.ts";
import { problemTools } from "./problems.ts";
import { taskTools } from "./tasks.ts";

const VERDICTS = "Only the verdict `pass` is success: `unobserved` and `blocked` mean that nothing was shown.";

/** Merging, replying, waiving and approving a proposal are absent on purpose: they are for people, whatever the role. */
export const TOOLS: readonly ToolSpec[] = [
  ...problemTools,
  ...taskTools,
  tool({
    operation: "prove",
    description: `Prove a commit in the project's own repository: its new test fails at the base and passes at the head. For a task's patch, use task_submit. ${VERDICTS}`,
    fields: {
      base: "The commit or branch that the change starts from.",
      head: "The commit or branch that has the change.",
      feature: "It adds behaviour, so its test need not load at the base.",
      fix: "False if it fixes nothing. Then a pass only says that nothing broke.",
    },
  }),
  tool({
    operation: "verify",
    description: `Run the admitted cases against the project's own checkout. Give exactly one of all, base and case. ${VERDICTS}`,
    fields: {
      all: "Run every case.",
      base: "Run the cases that cover what has changed since this commit.",
      case: "Run the cases with these ids.",
    },
  }),
  tool({
    operation: "lesson list",
    description:
      "List the rules that this project has learnt from its mistakes. Read them before you write or review a patch.",
    fields: { limit: "How many to return." },
  }),
  tool({
    operation: "lesson show",
    description: "Read one lesson, with the mistakes behind it and the check that enforces it.",
    fields: { lesson_id: "The lesson's id." },
  }),
];
