import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type Commands, LIMIT_FLAG, SEEN_FLAG } from "../command.ts";
import { indent, next, table } from "../terminal/layout.ts";
import { bold, dim, green, red } from "../terminal/style.ts";
import { ANSWERS, answerFlags } from "./case.ts";

type BaselineChange = ResultOf<"baseline approve">["baselines"][number];

const MOST_LINES = 40;
/** Shows the lines that differ, leaving out those that both texts start or end with. */
function difference(before: readonly string[], after: readonly string[]): string {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  const side = (all: readonly string[], mark: (line: string) => string): string[] => {
    const lines = all.slice(start, all.length - end);
    const more = lines.length > MOST_LINES ? [dim(`and ${count(lines.length - MOST_LINES, "more line")}`)] : [];
    return [...lines.slice(0, MOST_LINES).map(mark), ...more];
  };
  return [
    dim(`from line ${start + 1}`),
    ...side(before, (line) => red(`- ${line}`)),
    ...side(after, (line) => green(`+ ${line}`)),
  ].join("\n");
}

function presentChange({ target, file, before, after }: BaselineChange): string {
  const image = (content: typeof before): string =>
    content ? `an image of ${count(content.bytes, "byte")}, ${content.sha256.slice(0, 12)}` : "none";
  const change =
    after.text === null
      ? `Before: ${image(before)}\nAfter:  ${image(after)}`
      : difference(before?.text?.split("\n") ?? [], after.text.split("\n"));
  return `${bold(target)}  ${dim(before ? file : `${file} (new)`)}\n${indent(change)}`;
}

export const baselineCommands: Commands = {
  "baseline list": {
    summary: "List the golden files and screenshots that differ from what was last observed",
    arguments: { "[case-id]": "only this case, with before and after" },
    flags: LIMIT_FLAG,
    examples: ["hearsay baseline list", "hearsay baseline list export"],
    present(pending, { case_id }) {
      const [first] = pending;
      if (!first) return "No baseline waits. One does when `hearsay verify` observes something that differs from it.";
      if (case_id) {
        const approve = `hearsay baseline approve ${first.case_id} --run ${first.run_id} ${ANSWERS} ${first.priority}`;
        return [...pending.map(presentChange), next(approve)];
      }
      const rows = pending.map((each) => [each.case_id, each.target, each.before ? each.file : `${each.file} (new)`]);
      return [table(rows, ["Case", "Target", "Baseline"]), next(`hearsay baseline list ${first.case_id}`)];
    },
  },
  "baseline approve": {
    summary: "Make what a case last observed into its golden file or screenshot, with four answers",
    arguments: { "<case-id>": "the case" },
    flags: {
      "--target <target>": "only this expectation (default: each that differs)",
      ...SEEN_FLAG,
      "--run <id>": "refuse unless this is still the latest run",
      "--dry-run": "show before and after, and change nothing",
      ...answerFlags,
    },
    examples: ["hearsay baseline approve export --dry-run", `hearsay baseline approve export ${ANSWERS} P1`],
    present({ id, dry_run, baselines }) {
      if (baselines.length === 0)
        return `The baselines of ${id} are what its latest run observed. Nothing was changed.`;
      const files = baselines.flatMap(({ file, record }) => [file, record]);
      return [
        ...baselines.map(presentChange),
        dry_run ? "Dry run: nothing was changed." : `Approved. Commit ${listOf(files)}.`,
        dry_run ? `To approve, leave out --dry-run and add ${ANSWERS} P1` : next(`hearsay verify --case ${id}`),
      ];
    },
  },
};
