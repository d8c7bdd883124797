import { type CommandSpec, command } from "../command.ts";
import { presentOutlook } from "../views/task.ts";

export const linkCommands: CommandSpec[] = [
  command({
    name: "task link",
    summary: "Link a fix that is already merged to a problem, to be proven and followed to its release",
    arguments: { "<cluster-id>": "the problem that it fixes" },
    flags: {
      "--commit <revision>": "the fix on the target: a commit, a merge, or BASE..LAST",
      "--pull <number>": "a merged pull request that `status` has offered",
      "--kind <kind>": "bug or feature, where the problem has no task yet",
    },
    examples: ["hearsay task link c-4k9x --commit 3f2a9c1e", "hearsay task link c-4k9x --pull 57"],
    present: presentOutlook,
  }),
];
