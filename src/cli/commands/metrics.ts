import { type CommandSpec, command } from "../command.ts";

export const metricsCommands: CommandSpec[] = [
  command({
    name: "metrics",
    summary: "Print queue ages, coverage, verdicts and spend for Prometheus",
    examples: ["hearsay metrics", "hearsay metrics > hearsay.prom"],
    present: ({ text }) => text.trimEnd(),
  }),
];
