import type { ChangedExpectation, Check, Proof, ProvenTest, Reason } from "../records/evidence.ts";
import { count, fenced, lastLines, oneLine, shortCommit } from "../text.ts";
import { CAVEAT, describeCheck, describeCircumstances, EXPECTATION_KINDS, ROLES, summarizeProof } from "./evidence.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const LEADING_TESTS = 5;
const EXPECTATIONS_SHOWN = 10;
/** For each side, since GitHub refuses a pull request's text of over 65,536 characters. */
const EXPECTATION_CHARACTERS = 1500;
const TESTS_SHOWN = 50;
const LOG_LINES = 30;
const LOG_CHARACTERS = 3000;
/** For all logs together, so that the whole normally fits in a GitHub comment. */
const ALL_LOGS_CHARACTERS = 30_000;

/**
 * A proof as GitHub Markdown: the verdict and what a reviewer must see, with the rest folded away. Whatever a project
 * or a patch wrote goes in a code span or block, where it renders no HTML, link or mention.
 */
export function proofAsMarkdown(proof: Proof): string {
  const { verdict, base, head, reasons, suspicions, tests, checks, notes = [], waived = [] } = proof;
  const regression = tests.filter(({ role }) => role === "regression");
  const ran = checks.filter(({ result }) => result !== "not_run");
  const skipped = checks.filter(({ result }) => result === "not_run");
  const text = paragraphs(
    `## Proof: ${verdict}`,
    `${summarizeProof(proof)} Base ${codeSpan(shortCommit(base))}, patch ${codeSpan(shortCommit(head))}.`,
    redToGreen(regression),
    section("Reasons", ...reasons.map((reason) => `**${reason.verdict}** ${finding(reason)}`)),
    section("Changed expectations", ...sideBySide(proof.changed_expectations ?? [])),
    section("Waived, not passed", ...waived.map(({ code, reason }) => finding({ code, message: reason }))),
    section("Suspicions", ...suspicions.map(finding)),
    section("Not run", table(["Check", "Command", "Why"], skipped.map(skippedRow))),
    folded(count(notes.length, "note"), notes.length > 0 ? codeBlock(notes.join("\n")) : ""),
    folded(count(tests.length, "test"), testTable(tests), regression.length > 0 ? CAVEAT : ""),
    folded(count(ran.length, "command"), checkTable(ran), describeRuns(ran, regression), ...logs(ran)),
  );
  return `${text}\n`;
}

function paragraphs(...parts: Array<string | false>): string {
  return parts.filter(Boolean).join("\n\n");
}

function section(title: string, ...parts: string[]): string {
  return parts.some(Boolean) ? paragraphs(`### ${title}`, ...parts) : "";
}

/** `summary` is HTML. */
function folded(summary: string, ...parts: string[]): string {
  return parts.some(Boolean) ? paragraphs(`<details><summary>${summary}</summary>`, ...parts, "</details>") : "";
}

function finding({ code, message }: Omit<Reason, "verdict">): string {
  return paragraphs(codeSpan(code), message !== "" && codeBlock(message));
}

function redToGreen(tests: readonly ProvenTest[]): string {
  const rows = tests.slice(0, LEADING_TESTS).map(({ id }) => [codeSpan(id), "red", "green"]);
  const hidden = tests.length - rows.length;
  return paragraphs(table(["Test", "Before", "After"], rows), hidden > 0 && `And ${count(hidden, "more test")}.`);
}

/** A Markdown table's cell cannot hold a code block, and an HTML table's can. */
function sideBySide(changes: readonly ChangedExpectation[]): string[] {
  const side = (text: string): string =>
    codeBlock(text.length > EXPECTATION_CHARACTERS ? `${text.slice(0, EXPECTATION_CHARACTERS)}…` : text);
  const shown = changes
    .slice(0, EXPECTATIONS_SHOWN)
    .map(({ id, file, kind, before, after }) =>
      paragraphs(
        codeSpan(id),
        EXPECTATION_KINDS[kind],
        `<table><tr><th>Before, in <code>${escapeHtml(oneLine(file, 200))}</code></th><th>After</th></tr><tr><td>`,
        side(before),
        "</td><td>",
        side(after),
        "</td></tr></table>",
      ),
    );
  const hidden = changes.length - shown.length;
  return hidden > 0 ? [...shown, `And ${count(hidden, "more test")}.`] : shown;
}

function describeRuns(checks: readonly Check[], regression: readonly ProvenTest[]): string {
  const expected = regression.length > 0 ? ["A run on the old source is meant to exit with an error."] : [];
  return checks.length > 0 ? [...expected, ...describeCircumstances(checks)].join(" ") : "";
}

function testTable(tests: readonly ProvenTest[]): string {
  const rows = tests
    .slice(0, TESTS_SHOWN)
    .map(({ id, role, base, head, message }) => [ROLES[role], base, head, codeSpan(id), codeSpan(message ?? "")]);
  const hidden = tests.length - rows.length;
  return paragraphs(
    table(["Role", "Base", "Fix", "Test", "Failure"], rows),
    hidden > 0 && `And ${count(hidden, "more test")}.`,
  );
}

function checkTable(checks: readonly Check[]): string {
  const rows = checks.map((check) => {
    const { exit, time, command } = describeCheck(check);
    return [codeSpan(check.name), codeSpan(shortCommit(check.revision)), exit ?? check.result, time, codeSpan(command)];
  });
  return table(["Check", "Revision", "Result", "Time", "Command"], rows);
}

function skippedRow(check: Check): string[] {
  return [check.name, describeCheck(check).command, check.reason ?? ""].map(codeSpan);
}

function logs(checks: readonly Check[]): string[] {
  const logged = checks.filter(({ log }) => log.trim() !== "");
  const share = Math.min(LOG_CHARACTERS, Math.ceil(ALL_LOGS_CHARACTERS / logged.length));
  return logged.map(({ name, log }) =>
    folded(`<code>${escapeHtml(oneLine(name, 200))}</code>`, codeBlock(lastLines(log, LOG_LINES).slice(-share))),
  );
}

function table(heads: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Renderers differ on whether a backslash can escape the one that escapes a bar, so the two are kept apart. */
function codeSpan(text: string): string {
  const line = breakClosingKeywords(oneLine(text, 300)).replaceAll("\\|", "\\\u200b|").replaceAll("|", "\\|");
  if (line === "") return "";
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const [ticks, padding] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  return ticks + padding + line + padding + ticks;
}

function codeBlock(text: string): string {
  return fenced(breakClosingKeywords(text), "text");
}

/** "Fixes #1" closes an issue even from a code block, once it is in a commit message, so a zero-width space follows the verb. */
function breakClosingKeywords(text: string): string {
  return text.replace(
    /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=:?\s{0,20}(?:#\d|GH-\d|https?:|[\w.-]{1,100}\/[\w.-]{1,100}#\d))/gi,
    "$1\u200b",
  );
}

function escapeHtml(text: string): string {
  return breakClosingKeywords(text).replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
}
