import type { Check, Proof, ProvenTest, Reason } from "../../core/records/evidence.ts";
import { count, fenced, lastLines, oneLine, shortCommit } from "../../core/text.ts";
import { CAVEAT, describeCheck, describeCircumstances, ROLES } from "../../core/wording/evidence.ts";
import { paragraphs } from "../terminal/layout.ts";

const TESTS_SHOWN = 50;
const LOG_LINES = 30;
const LOG_CHARACTERS = 3000;
/** For all logs together, so that the whole normally fits in a GitHub comment. */
const ALL_LOGS_CHARACTERS = 30_000;

/**
 * A proof as GitHub Markdown. Whatever a project or a patch wrote goes in a code span or block, where it renders no
 * HTML, link or mention.
 */
export function proofAsMarkdown(proof: Proof, notes: readonly string[] = []): string {
  const { verdict, base, head, reasons, suspicions, tests, checks } = proof;
  const ran = checks.filter(({ result }) => result !== "not_run");
  const skipped = checks.filter(({ result }) => result === "not_run");
  const finding = (each: Omit<Reason, "verdict">): string => paragraphs(codeSpan(each.code), codeBlock(each.message));
  const text = paragraphs(
    `## Proof: ${verdict}`,
    `Base ${codeSpan(base)}, fix ${codeSpan(head)}.`,
    notes.length > 0 && codeBlock(notes.join("\n")),
    section("Reasons", ...reasons.map((each) => `**${each.verdict}** ${finding(each)}`)),
    section("Suspicions", ...suspicions.map(finding)),
    section("Tests", testTable(tests), tests.some(({ role }) => role === "regression") ? CAVEAT : ""),
    section("Checks", checkTable(ran), describeCircumstances(ran).join(" ")),
    section("Checks not run", table(["Check", "Command", "Why"], skipped.map(skippedRow))),
    section("Logs", ...logs(ran)),
  );
  return `${text}\n`;
}

function section(title: string, ...parts: string[]): string {
  return parts.some(Boolean) ? paragraphs(`### ${title}`, ...parts) : "";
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
    paragraphs(
      `<details><summary><code>${escapeHtml(oneLine(name, 200))}</code></summary>`,
      codeBlock(lastLines(log, LOG_LINES).slice(-share)),
      "</details>",
    ),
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
  return breakClosingKeywords(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
