import { stringify } from "yaml";
import type { Candidate } from "../../core/cases/candidate.ts";
import { Case, CaseId } from "../../core/cases/case.ts";
import { keyPath } from "../../core/schema-issues.ts";
import { oneLine } from "../../core/text.ts";

/** Ties a file to its candidate, also after its id is changed. */
const SOURCE_LINE = /^# Drafted from (k-\w+)/m;

const LONGEST_SLUG = 48;

const BLANKS = {
  trigger: "trigger:\n  run: the command that sets it off",
  expects: [
    "expects:",
    "  - target: what it writes to",
    "    probe: { run: a command that prints that }",
    "    assert: { equals: what it has to print }",
  ].join("\n"),
};

export function commented(text: string): string {
  return `${text.trimEnd().replace(/^/gm, "# ")}\n`;
}

export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** An id made of the first words of `text`. */
export function slugOf(text: string): string {
  const words = oneLine(text, 200)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const letters = [...(words ?? ["case"]).join("-")];
  const lastBreak = letters.length > LONGEST_SLUG ? letters.lastIndexOf("-", LONGEST_SLUG) : -1;
  return letters.slice(0, lastBreak > 0 ? lastBreak : LONGEST_SLUG).join("");
}

export function proposedId({ draft_case, scenario }: Candidate): string {
  return CaseId.safeParse(draft_case.id).data ?? slugOf(scenario);
}

function caseOf(candidate: Candidate): Record<string, unknown> {
  const { entrypoint, scenario, priority } = candidate;
  // Only the gate writes these.
  const { id: _id, status: _status, admitted: _admitted, ...drafted } = candidate.draft_case;
  return { id: proposedId(candidate), entrypoint, scenario, priority, status: "draft", ...drafted };
}

/** The keys that are missing or wrong, and keep the candidate from being admitted as it is. */
export function missingKeys(candidate: Candidate): string[] {
  const issues = Case.safeParse(caseOf(candidate)).error?.issues ?? [];
  return [...new Set(issues.map(({ path }) => keyPath(path) || "its keys"))];
}

/** The candidate as a case file, with a pattern to fill in for each part that it lacks. */
export function formatDraft(candidate: Candidate): string {
  const drafted = caseOf(candidate);
  const blanks = Object.entries(BLANKS).flatMap(([key, blank]) => (key in drafted ? [] : commented(blank)));
  const source = commented(`Drafted from ${candidate.candidate_id}: ${oneLine(candidate.why, 300)}`);
  return [source, toYaml(drafted), ...blanks].join("");
}

export function parseCandidateId(text: string): string | undefined {
  return SOURCE_LINE.exec(text)?.[1];
}

/** The pattern that matches just this path. */
export function asGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!]/g, "\\$&");
}
