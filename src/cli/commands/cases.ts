import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type CommandSpec, command, SEEN_FLAG } from "../command.ts";
import { indent, next, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, dim, green, red, yellow } from "../terminal/style.ts";

type BaselineChange = ResultOf<"baseline approve">["baselines"][number];

const MOST_LINES = 40;
const ANSWERS = '--real "..." --new "..." --decidable "..." --priority';
const answerFlags = {
  "--real <text>": "does it happen to users, or is it promised to them?",
  "--new <text>": "what does it show that no other case does?",
  "--decidable <text>": "what tells a pass from a failure?",
  "--priority <P0-P3>": "how important is it? With no evidence, P0 and P1 block a plan",
};
const subject = { "<id>": "a case, a draft or a candidate" };

function admitCommand(id: string, priority = "P1"): string {
  return next(`hearsay case admit ${id} ${ANSWERS} ${priority}`);
}

function presentList(entries: ResultOf<"case list">, { status }: Record<string, unknown>): string {
  if (entries.length === 0 && status) return `Nothing is ${status}.`;
  if (entries.length === 0) return paragraphs("There is no case yet.", next('hearsay case init --run "<command>"'));
  const room = screenWidth() - 20 - entries.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  const rows = entries.map(({ id, status, priority, scenario }) => [
    id,
    status === "live" ? status : yellow(status),
    priority ?? "",
    truncate(scenario ?? "", Math.max(30, room)),
  ]);
  const waiting = entries.find((entry) => entry.status === "draft" || entry.status === "proposed");
  return paragraphs(
    table(rows, ["Id", "Status", "Priority", "Scenario"]),
    entries.some((entry) => entry.status === "flaky") && "A flaky case gives no pass. Mend it, then admit it again.",
    waiting && next(`hearsay case show ${waiting.id}`),
  );
}

/** All of it is YAML, so that it can be piped to a file. */
function presentCase({ file, yaml, missing, candidate }: ResultOf<"case show">): string {
  if (file || !candidate) return `${dim(`# ${file}`)}\n${yaml.trimEnd()}`;
  const { candidate_id, status, decided_by, decided_on, answers, priority } = candidate;
  const said = Object.entries(answers ?? {}).map(([question, answer]) => `${question}: ${answer}`);
  let note = [`It was ${status} by ${decided_by} on ${decided_on}.`, ...said].join("\n");
  if (status === "proposed" && missing.length === 0) note = admitCommand(candidate_id, priority);
  else if (status === "proposed") note = `It needs ${listOf(missing)}. ${next(`hearsay case draft ${candidate_id}`)}`;
  return paragraphs(yaml.trimEnd(), indent(note, "# "));
}

/** The stretch between the lines that both texts start and end with. */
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

export const caseCommands: CommandSpec[] = [
  command({
    name: "case list",
    summary: "List the cases, the drafts, and the candidates that wait at the gate",
    flags: {
      "--status <status>": "live, flaky, blocked, draft, proposed or rejected",
      "--limit <n>": "at most this many",
    },
    examples: ["hearsay case list", "hearsay case list --status proposed"],
    present: presentList,
  }),
  command({
    name: "case show",
    summary: "Show a case or a candidate as YAML",
    arguments: subject,
    examples: ["hearsay case show k-4k9x"],
    present: presentCase,
  }),
  command({
    name: "case init",
    summary: "Run a command once, and record what it does as a draft case",
    arguments: { "[id]": "the case's id (default: made from the scenario or the command)" },
    flags: {
      "--run <command>": "what sets the case off; it runs at the project's root",
      "--probe <command>...": "prints something that it wrote; with none, its own output is recorded",
      "--handle <pattern>": "picks $HEARSAY_HANDLE for the probes out of its output",
      "--until <pattern>": "poll the first probe until its output matches",
      "--deadline <duration>": "how long to poll (default: 30s)",
      "--scenario <text>": "what the case shows",
      "--covers <glob>...": "files whose changes call for it",
      "--priority <P0-P3>": "the priority to propose (default: P1)",
    },
    examples: [
      'hearsay case init version --run "node app.js --version"',
      'hearsay case init export --run "node app.js export" --probe "node app.js state" --until "done|error"',
    ],
    present: ({ id, file, yaml, priority, notes }) =>
      paragraphs(
        `Recorded ${file}:`,
        indent(yaml.trimEnd()),
        ["It expects what happened this once, right or wrong. Read it before you admit it.", ...notes].join("\n"),
        admitCommand(id, priority),
      ),
  }),
  command({
    name: "case draft",
    summary: "Write a candidate out as a file, to finish or change before you admit it",
    arguments: { "<id>": "the candidate" },
    examples: ["hearsay case draft k-4k9x"],
    present: ({ id, file, missing }) =>
      paragraphs(`Wrote ${file}.${missing.length > 0 ? ` Fill in ${listOf(missing)}.` : ""}`, admitCommand(id)),
  }),
  command({
    name: "case admit",
    summary: "Let a draft or a candidate into the plans, or clear a flaky case, with four answers",
    arguments: subject,
    flags: { ...answerFlags, ...SEEN_FLAG, "--shown <yaml>": "refuse unless this is still its text" },
    examples: [
      'hearsay case admit export --real "Used daily" --new "Nothing else runs the worker" --decidable "The state is done" --priority P0',
    ],
    present: ({ id, file, answers }) =>
      paragraphs(
        `Admitted ${id} as ${answers.priority}. Commit ${file} for it to judge patches.`,
        next(`hearsay verify --case ${id}`),
      ),
  }),
  command({
    name: "case reject",
    summary: "Turn down a draft or a candidate, with a reason or the answer that failed",
    arguments: subject,
    flags: { "--reason <text>": "why not", ...answerFlags },
    examples: ['hearsay case reject k-4k9x --new "export-finishes shows this already"'],
    present: ({ id, file }) =>
      paragraphs(
        `Rejected ${id}. ${file ? `The draft is kept as ${file}.` : "It will not be proposed again."}`,
        next("hearsay case list"),
      ),
  }),
  command({
    name: "baseline list",
    summary: "List the golden files and screenshots that differ from what was last observed",
    arguments: { "[case-id]": "only this case, with before and after" },
    flags: { "--limit <n>": "at most this many" },
    examples: ["hearsay baseline list", "hearsay baseline list export"],
    present(pending, { case_id }) {
      const [first] = pending;
      if (!first) return "No baseline waits. One does when `hearsay verify` observes something that differs from it.";
      if (case_id) {
        const approve = `hearsay baseline approve ${first.case_id} --run ${first.run_id} ${ANSWERS} ${first.priority}`;
        return paragraphs(...pending.map(presentChange), next(approve));
      }
      const rows = pending.map((each) => [each.case_id, each.target, each.before ? each.file : `${each.file} (new)`]);
      return paragraphs(table(rows, ["Case", "Target", "Baseline"]), next(`hearsay baseline list ${first.case_id}`));
    },
  }),
  command({
    name: "baseline approve",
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
      return paragraphs(
        ...baselines.map(presentChange),
        dry_run ? "Dry run: nothing was changed." : `Approved. Commit ${listOf(files)}.`,
        dry_run ? `To approve, leave out --dry-run and add ${ANSWERS} P1` : next(`hearsay verify --case ${id}`),
      );
    },
  }),
];
