import type { Check, Judgement, Proof, ProvenTest, Reason } from "../../core/records/evidence.ts";
import { count, lastLines, shortCommit } from "../../core/text.ts";
import { CAVEAT, describeCheck, describeCircumstances, ROLES } from "../../core/wording/evidence.ts";
import { indent, lines, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, dim, outcome, yellow } from "../terminal/style.ts";

const TESTS_SHOWN = 20;
const LOG_LINES = 40;

export function presentProof(proof: Proof): string {
  const { verdict, base, head, reasons, suspicions, tests, checks } = proof;
  const hasRegression = tests.some(({ role }) => role === "regression");
  return paragraphs(
    `${bold("Proof:")} ${outcome(verdict)}  ${dim(`${shortCommit(base)}..${shortCommit(head)}`)}`,
    ...reasons.map(presentReason),
    ...suspicions.map(({ code, message }) => `${yellow("suspicion")} ${bold(code)}\n${indent(message)}`),
    presentTests(tests),
    presentChecks(checks),
    hasRegression && dim(CAVEAT),
  );
}

export function presentJudgement({ verdict, reasons, checks }: Judgement): string {
  return paragraphs(`${bold("Verdict:")} ${outcome(verdict)}`, ...reasons.map(presentReason), presentChecks(checks));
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

function presentChecks(checks: readonly Check[]): string {
  const rows = checks.map((check) => {
    const { exit, time, command } = describeCheck(check);
    const detail = [truncate(command, 60), check.result === "not_run" && dim(`(${check.reason})`)].filter(Boolean);
    return [check.name, shortCommit(check.revision), exit ?? outcome(check.result), time, detail.join(" ")];
  });
  const heads = ["check", "commit", "result", "time", "command"];
  return lines(table(rows, heads), ...describeCircumstances(checks).map(dim));
}

/** The end of each check's log. */
export function presentLogs(checks: readonly Check[]): string {
  const logged = checks.filter(({ log }) => log.trim() !== "");
  return paragraphs(...logged.map(({ name, log }) => `${bold(name)}\n${indent(lastLines(log, LOG_LINES))}`));
}
