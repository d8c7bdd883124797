import type { Check, Judgement, Proof, ProvenTest, Reason } from "../core/records/evidence.ts";
import { count, shortCommit } from "../core/text.ts";
import { indent, paragraphs, screenWidth, table, truncate } from "./layout.ts";
import { bold, dim, outcome, yellow } from "./style.ts";

const TESTS_SHOWN = 20;
const ROLES: Record<ProvenTest["role"], string> = {
  regression: "regression test",
  candidate: "not proven",
  broken: "existing test",
  old_failure: "old failure",
};

export function presentProof(proof: Proof): string {
  const { verdict, base, head, reasons, suspicions, tests, checks } = proof;
  const hasRegression = tests.some(({ role }) => role === "regression");
  return paragraphs(
    `${bold("Proof:")} ${outcome(verdict)}  ${dim(`${shortCommit(base)}..${shortCommit(head)}`)}`,
    ...reasons.map(presentReason),
    ...suspicions.map(({ code, message }) => `${yellow("suspicion")} ${bold(code)}\n${indent(message)}`),
    presentTests(tests),
    presentChecks(checks),
    hasRegression && dim("Red and green show that behaviour changed, not that the change is right."),
  );
}

export function presentJudgement({ verdict, reasons, checks }: Judgement): string {
  return paragraphs(`${bold("Verdict:")} ${outcome(verdict)}`, ...reasons.map(presentReason), presentChecks(checks));
}

function presentReason({ verdict, code, message }: Reason): string {
  return `${outcome(verdict)} ${bold(code)}\n${indent(message)}`;
}

function presentTests(tests: readonly ProvenTest[]): string {
  if (tests.length === 0) return "";
  const width = screenWidth() - 37;
  const rows = tests.slice(0, TESTS_SHOWN).map(({ id, role, base, head, message }) => {
    const failure = message ? `\n${dim(truncate(message, width))}` : "";
    return [ROLES[role], outcome(base), outcome(head), truncate(id, width) + failure];
  });
  const hidden = tests.length - rows.length;
  const rest = hidden > 0 ? `\n${dim(`and ${count(hidden, "more test")}; --json lists them all`)}` : "";
  return table(rows, ["", "base", "fix", "test"]) + rest;
}

function presentChecks(checks: readonly Check[]): string {
  if (checks.length === 0) return "";
  const rows = checks.map(({ name, command, revision, result, reason, exit_code, duration_ms }) => [
    name,
    shortCommit(revision),
    // A test run may exit either way in a sound proof, so its exit code is not shown as a verdict.
    (result === "pass" || result === "fail") && exit_code !== null ? `exit ${exit_code}` : outcome(result),
    result === "not_run" ? "" : `${(duration_ms / 1000).toFixed(1)}s`,
    truncate(command, 60) + (result === "not_run" ? dim(` (${reason})`) : ""),
  ]);
  const places = new Set(checks.filter(({ result }) => result !== "not_run").map(describePlace));
  return [table(rows, ["check", "commit", "result", "time", "command"]), ...[...places].map(dim)].join("\n");
}

function describePlace({ environment: { os, arch, node, sandbox } }: Check): string {
  return `Ran ${sandbox === "none" ? "unconfined (no sandbox)" : `in ${sandbox}`} on ${os} ${arch}, Node ${node}.`;
}
