import { count, shortCommit } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { indent, lines, next, type Part, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, dim, outcome, yellow } from "../terminal/style.ts";

type Replay = ResultOf<"eval proof">["fixes"][number];

export function presentPastFixes(fixes: readonly Replay[]): Part[] {
  if (fixes.length === 0)
    return [
      "No recent commit both says that it fixes something, and changes source and tests. A shallow clone needs `git fetch --unshallow`.",
    ];
  const rows = fixes.map((fix) => [
    shortCommit(fix.commit),
    outcome(fix.verdict),
    `${(fix.duration_ms / 1000).toFixed(0)}s`,
    describeFix(fix),
  ]);
  const unclear = fixes.find(({ verdict, suspicions }) => verdict !== "pass" || suspicions.length > 0);
  const commit = unclear && shortCommit(unclear.commit);
  return [
    table(rows, ["commit", "verdict", "time", "fix"]),
    summarize(fixes),
    commit && next(`hearsay prove --base ${commit}^ --head ${commit} --logs`),
  ];
}

function describeFix({ subject, reasons, suspicions }: Replay): string {
  const width = screenWidth() - 32;
  // A message ends with a list or a log, whose last line is often the telling one.
  const explain = (label: string, message: string): string => {
    const [first = "", ...rest] = message.trim().split("\n");
    return lines(label, ...[first, ...rest.slice(-1)].map((line) => indent(dim(truncate(line, width - 2)))));
  };
  return lines(
    truncate(subject, width),
    ...reasons.map(({ code, message }) => explain(bold(code), message)),
    ...suspicions.map(({ code, message }) => explain(`${yellow("suspicion")} ${bold(code)}`, message)),
  );
}

function summarize(fixes: readonly Replay[]): string {
  const passed = fixes.filter(({ verdict }) => verdict === "pass").length;
  const asking = fixes.filter(
    ({ reasons }) => reasons.length > 0 && reasons.every(({ code }) => code === "expectation_changed"),
  ).length;
  const suspected = fixes.filter(({ suspicions }) => suspicions.length > 0).length;
  return lines(
    bold(`${passed} of ${count(fixes.length, "fix", "fixes")} passed.`),
    asking > 0 && `${asking} stopped only at a changed expectation, to which a maintainer can agree.`,
    suspected > 0 && `${suspected} drew a suspicion.`,
  );
}
