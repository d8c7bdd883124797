import type { TaskView } from "../../operations/task/view.ts";
import { type Commands, LIMIT_FLAG, SEEN_FLAG } from "../command.ts";
import { EXIT, EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { lines, paragraphs, table, truncate } from "../terminal/layout.ts";
import { presentProof } from "../views/evidence.ts";
import { presentOutlook, presentTask } from "../views/task.ts";

const onTask = { arguments: { "<task-id>": "the task, or its problem" }, present: presentOutlook };

const proving = {
  ...onTask,
  present: (view: TaskView): string => paragraphs(view.proof && presentProof(view.proof), presentOutlook(view)),
  exitCode: ({ proof }: TaskView): number => (proof ? EXIT_FOR_VERDICT[proof.verdict] : EXIT.blocked),
};

const seenFlags = { ...SEEN_FLAG, "--head <commit>": "refuse unless this is still its head" };

const advice = { "--risk <text>...": "a risk that remains", "--recommendation <text>": "advice for the release" };

export const taskCommands: Commands = {
  "task list": {
    summary: "List tasks, newest first",
    flags: {
      "--status <state>": "only tasks in this state",
      "--open": "only tasks that have not ended",
      ...LIMIT_FLAG,
    },
    examples: ["hearsay task list --status review_pending"],
    present(tasks) {
      if (tasks.length === 0) return "No tasks. Accepting a problem with `hearsay triage` makes one.";
      const rows = tasks.map((task) => [task.task_id, task.status, task.cluster_id, truncate(task.contract.goal, 60)]);
      return table(rows, ["TASK", "STATUS", "PROBLEM", "GOAL"]);
    },
  },
  "task waiting": {
    summary: "List the tasks that wait for a person, up to their merge",
    flags: LIMIT_FLAG,
    examples: ["hearsay task waiting"],
    present(tasks) {
      const rows = tasks.map((task) => [task.task_id, lines(truncate(task.contract.goal, 60), task.why, task.command)]);
      return table(rows) || "No task waits for a person.";
    },
  },
  "task show": {
    ...onTask,
    summary: "Show a task's contract, attempts, evidence and reviews",
    flags: { "--diff": "include the latest patch" },
    examples: ["hearsay task show t-4k9x --diff"],
    present: presentTask,
  },
  "task start": {
    ...onTask,
    summary: "Let the agents work on a task, where autonomy.work is ask",
    examples: ["hearsay task start t-4k9x && hearsay run --once"],
  },
  "task claim": {
    ...onTask,
    summary: "Work on a task yourself, in a clone; a claim lasts a day, and claiming again renews it",
    flags: {
      "--dir <dir>": "where to put the clone",
      "--fresh": "clone the target anew, and carry over your last patch if it fits",
      "--no-clone": "make no clone; you will submit a diff",
    },
    examples: ["hearsay task claim t-4k9x --dir ../theme-fix"],
  },
  "task renew": {
    ...onTask,
    summary: "Extend your claim to a day from now",
    examples: ["hearsay task renew t-4k9x"],
    present: ({ task_id, worker, claimed_until }) => `${worker} holds ${task_id} until ${claimed_until}.`,
  },
  "task submit": {
    ...proving,
    summary: "Offer the files in your workspace as the patch, and prove it",
    flags: {
      "--patch-file <file>": "offer this unified diff against the claim's base, in place of the workspace",
      "--hypothesis <text>": "the cause, as you understand it",
      "--summary <text>": "what you changed",
      ...advice,
    },
    examples: ['hearsay task submit t-4k9x --hypothesis "Defaults overwrite what was saved"'],
  },
  "task unclaim": {
    ...onTask,
    summary: "Give a task back; your workspace stays",
    flags: { "--reason <text>": "what you learnt", "--cannot-reproduce": "return the problem to triage" },
    examples: ['hearsay task unclaim t-4k9x --cannot-reproduce --reason "Works on 1.4.0"'],
  },
  "task prove": {
    ...proving,
    summary: "Run the proof of the latest patch again, without using an attempt",
    examples: ["hearsay task prove t-4k9x"],
  },
  "task waive": {
    ...onTask,
    summary: "Let the latest patch past one gate, on record (owners only)",
    flags: {
      "--gate <code>": "the code of a reason in `task show`, or self_review",
      "--reason <text>": "why",
      ...seenFlags,
    },
    examples: ['hearsay task waive t-4k9x --gate self_review --reason "Sole maintainer"'],
  },
  "task review": {
    ...onTask,
    summary: "Approve someone else's patch, or send it back",
    flags: {
      "--verdict <verdict>": "approve or request_changes",
      ...seenFlags,
      "--finding <text>...": "what to change, as FILE:LINE: TEXT or just the text",
      ...advice,
    },
    examples: [
      "hearsay task review t-4k9x --verdict approve --head 3f2a9c1e",
      'hearsay task review t-4k9x --verdict request_changes --finding "src/a.js:12: handle an empty file"',
    ],
  },
  "task publish": {
    ...onTask,
    summary: "Push the approved head to the forge, and open its pull request",
    flags: seenFlags,
    examples: ["hearsay task publish t-4k9x"],
  },
  "task merge": {
    ...onTask,
    summary: "Merge the approved head into the target branch",
    flags: seenFlags,
    examples: ["hearsay task merge t-4k9x"],
  },
  "task release": {
    ...onTask,
    summary: "Name a release that has the fix, for `run` to verify",
    flags: { "--tag <tag>": "the release's tag" },
    examples: ["hearsay task release t-4k9x --tag v1.4.0"],
  },
  "task attest": {
    ...onTask,
    summary: "Vouch for a released fix that no test can show; reporters are asked to confirm it (owners only)",
    flags: { "--reason <text>": "how you know" },
    examples: ['hearsay task attest t-4k9x --reason "Checked by hand on a phone"'],
  },
  "task rollback": {
    ...onTask,
    summary: "Revert a merged fix on the target branch, and return the problem to triage",
    examples: ["hearsay task rollback t-4k9x"],
  },
  "task cancel": {
    ...onTask,
    summary: "Stop an unmerged task, and return the problem to triage",
    flags: { "--reason <text>": "why" },
    examples: ['hearsay task cancel t-4k9x --reason "The feature is being removed"'],
  },
  "task link": {
    summary: "Link a fix that is already merged to a problem, to be proven and followed to its release",
    arguments: { "<cluster-id>": "the problem that it fixes" },
    flags: {
      "--commit <revision>": "the fix on the target: a commit, a merge, or BASE..LAST",
      "--pull <number>": "a merged pull request that `status` has offered",
      "--kind <kind>": "bug or feature, where the problem has no task yet",
    },
    examples: ["hearsay task link c-4k9x --commit 3f2a9c1e", "hearsay task link c-4k9x --pull 57"],
    present: presentOutlook,
  },
};
