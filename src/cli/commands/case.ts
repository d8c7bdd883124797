import { listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type Commands, LIMIT_FLAG, SEEN_FLAG } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { indent, next, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { dim, yellow } from "../terminal/style.ts";
import { presentDiscovery } from "../views/discovery.ts";

export const ANSWERS = '--real "..." --new "..." --decidable "..." --priority';
export const answerFlags = {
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

export const caseCommands: Commands = {
  "case discover": {
    summary: "Propose cases for what is promised, used or reported",
    arguments: { "[files...]": "OpenAPI documents, access logs, HAR files or OTLP JSON traces, gzipped or not" },
    examples: ["hearsay case discover", "hearsay case discover logs/access.log* traces.json"],
    present: presentDiscovery,
    exitCode: ({ rejected }) => (rejected.length > 0 ? EXIT.partial : EXIT.done),
  },
  "case list": {
    summary: "List the cases, the drafts, and the candidates that wait to be admitted",
    flags: {
      "--status <status>": "live, flaky, blocked, draft, proposed or rejected",
      ...LIMIT_FLAG,
    },
    examples: ["hearsay case list", "hearsay case list --status proposed"],
    present: presentList,
  },
  "case show": {
    summary: "Show a case or a candidate as YAML",
    arguments: subject,
    examples: ["hearsay case show k-4k9x"],
    present: presentCase,
  },
  "case init": {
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
    present: ({ id, file, yaml, priority, notes }) => [
      `Recorded ${file}:`,
      indent(yaml.trimEnd()),
      ["It expects what happened this once, right or wrong. Read it before you admit it.", ...notes].join("\n"),
      admitCommand(id, priority),
    ],
  },
  "case draft": {
    summary: "Write a candidate out as a file, to finish or change before you admit it",
    arguments: { "<id>": "the candidate" },
    examples: ["hearsay case draft k-4k9x"],
    present: ({ id, file, missing }) => [
      `Wrote ${file}.${missing.length > 0 ? ` Fill in ${listOf(missing)}.` : ""}`,
      admitCommand(id),
    ],
  },
  "case admit": {
    summary: "Let a draft or a candidate into the plans, or clear a flaky case, with four answers",
    arguments: subject,
    flags: { ...answerFlags, ...SEEN_FLAG, "--shown <yaml>": "refuse unless this is still its text" },
    examples: [
      'hearsay case admit export --real "Used daily" --new "Nothing else runs the worker" --decidable "The state is done" --priority P0',
    ],
    present: ({ id, file, answers }) => [
      `Admitted ${id} as ${answers.priority}. Commit ${file} for it to judge patches.`,
      next(`hearsay verify --case ${id}`),
    ],
  },
  "case reject": {
    summary: "Turn down a draft or a candidate, with a reason or the answer that failed",
    arguments: subject,
    flags: { "--reason <text>": "why not", ...answerFlags },
    examples: ['hearsay case reject k-4k9x --new "export-finishes shows this already"'],
    present: ({ id, file }) => [
      `Rejected ${id}. ${file ? `The draft is kept as ${file}.` : "It will not be proposed again."}`,
      next("hearsay case list"),
    ],
  },
};
