import { count } from "../../core/text.ts";
import { type CommandSpec, command } from "../command.ts";

export const workerCommands: CommandSpec[] = [
  command({
    name: "worker",
    summary: "Take due steps until stopped, beside workers on other machines",
    flags: {
      "--roles <role...>":
        "only the steps of these roles: collector, triager, worker, reviewer, releaser, notifier, maintenance",
      "--concurrency <n>": "steps at a time (default: 2)",
    },
    examples: ["hearsay worker", "hearsay worker --roles worker,reviewer --concurrency 4"],
    present({ steps: { done, postponed, broke } }) {
      const undone = postponed + broke;
      return `Drained. ${count(done, "step")} done${undone > 0 ? `, ${undone} not` : ""}.`;
    },
  }),
];
