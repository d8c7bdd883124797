import type { ChangedExpectation, Check, Judgement, Proof, ProvenTest, Reason } from "../../core/records/evidence.ts";
import { count, lastLines, shortCommit } from "../../core/text.ts";
import {
  CAVEAT,
  describeCheck,
  describeCircumstances,
  EXPECTATION_KINDS,
  isGap,
  ROLES,
  summarizeProof,
} from "../../core/wording/evidence.ts";
import { indent, lines, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, dim, green, outcome, red, yellow } from "../terminal/style.ts";

const TESTS_SHOWN = 20;
const LOG_LINES = 40;

/** The commands that ran to their end are only counted, unless `listsChecks` is set. */
export function presentProof(proof: Proof, { listsChecks = false } = {}): string {
  const { verdict, base, head, reasons, suspicions, tests, checks, notes = [], waived = [] } = proof;
  const hasRegression = tests.some(({ role }) => role === "regression");
  const commits = dim(`${shortCommit(base)}..${shortCommit(head)}`);
  return paragraphs(
    lines(`${bold("Proof:")} ${outcome(verdict)}  ${commits}`, summarizeProof(proof)),
    presentTests(tests),
    ...reasons.map(presentReason),
    ...(proof.changed_expectations ?? []).slice(0, TESTS_SHOWN).map(presentExpectation),
    ...waived.map(({ code, reason }) => `${yellow("waived")} ${bold(code)}\n${indent(reason)}`),
    ...suspicions.map(({ code, message }) => `${yellow("suspicion")} ${bold(code)}\n${indent(message)}`),
    presentChecks(checks, listsChecks ? checks : checks.filter(isGap)),
    lines(...notes.map(yellow)),
    hasRegression && dim(CAVEAT),
  );
}

/** In two columns if they fit, because cutting a line could hide the very value that changed. */
function presentExpectation({ id, file, kind, before, after }: ChangedExpectation): string {
  const [old = [], updated = []] = [before, after].map((text) => text.replaceAll("\t", "  ").split("\n"));
  const rows = Array.from({ length: Math.max(old.length, updated.length) }, (_, at) => [
    old[at] ?? "",
    updated[at] ?? "",
  ]);
  const columns = table(rows, ["before", "after"]);
  const fits = columns.split("\n").every((line) => line.length + 2 <= screenWidth());
  const stacked = lines(before && red(indent(before, "- ")), after && green(indent(after, "+ ")));
  return `${bold(id)}\n${indent(lines(`${EXPECTATION_KINDS[kind]} ${dim(file)}`, fits ? columns : stacked))}`;
}

export function presentJudgement({ verdict, reasons, checks }: Judgement): string {
  return paragraphs(
    `${bold("Verdict:")} ${outcome(verdict)}`,
    ...reasons.map(presentReason),
    presentChecks(checks, checks),
  );
}

function presentReason({ verdict, code, message }: Reason): string {
  return `${outcome(verdict)} ${bold(code)}\n${indent(message)}`;
}

function presentTests(tests: readonly ProvenTest[]): string {
  const width = screenWidth() - 37;
  const rows = tests.slice(0, TESTS_SHOWN).map(({ id, role, base, head, message }) => {
    const failure = message ? `\n${dim(truncate(message, width))}` : "";
    return [ROLES[role], outcome(base), outcome(head), truncate(id, width) + failure];
  });
  const hidden = tests.length - rows.length;
  const more = hidden > 0 && dim(`and ${count(hidden, "more test")}; --json lists them all`);
  return lines(table(rows, ["", "base", "fix", "test"]), more);
}

function presentChecks(checks: readonly Check[], listed: readonly Check[]): string {
  const rows = listed.map((check) => {
    const { exit, time, command } = describeCheck(check);
    const detail = [truncate(command, 60), check.result === "not_run" && dim(`(${check.reason})`)].filter(Boolean);
    return [check.name, shortCommit(check.revision), exit ?? outcome(check.result), time, detail.join(" ")];
  });
  const heads = ["check", "commit", "result", "time", "command"];
  const hidden = checks.length - listed.length;
  const more = hidden > 0 && dim(`${count(hidden, "command")} ran to the end.`);
  return lines(table(rows, heads), more, ...describeCircumstances(checks).map(dim));
}

/** The end of each check's log. */
export function presentLogs(checks: readonly Check[]): string {
  const logged = checks.filter(({ log }) => log.trim() !== "");
  return paragraphs(...logged.map(({ name, log }) => `${bold(name)}\n${indent(lastLines(log, LOG_LINES))}`));
}
