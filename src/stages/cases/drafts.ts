import { stringify } from "yaml";
import type { Candidate } from "../../core/cases/candidate.ts";
import { Case, CaseId } from "../../core/cases/case.ts";
import { keyPath } from "../../core/parse/schema-issues.ts";
import { oneLine } from "../../core/text.ts";

/** The comment that ties a draft to its candidate, even after the draft's id is changed. */
const CANDIDATE_LINE = /^# Drafted from (k-\w+)/m;

const MAX_SLUG_LENGTH = 48;

const EXAMPLES = {
  trigger: "trigger:\n  run: the command that sets it off",
  expects: [
    "expects:",
    "  - target: what it writes to",
    "    probe: { run: a command that prints that }",
    "    assert: { equals: what it has to print }",
  ].join("\n"),
};

export function asComment(text: string): string {
  return `${text.trimEnd().replace(/^/gm, "# ")}\n`;
}

export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** An id made of the first words of `text`. */
export function slugify(text: string): string {
  const words = oneLine(text, 200)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const letters = [...(words ?? ["case"]).join("-")];
  const lastBreak = letters.length > MAX_SLUG_LENGTH ? letters.lastIndexOf("-", MAX_SLUG_LENGTH) : -1;
  return letters.slice(0, lastBreak > 0 ? lastBreak : MAX_SLUG_LENGTH).join("");
}

export function proposedId({ draft_case, scenario }: Candidate): string {
  return CaseId.safeParse(draft_case.id).data ?? slugify(scenario);
}

function toCaseData(candidate: Candidate): Record<string, unknown> {
  const { entrypoint, scenario, priority } = candidate;
  // Only `case admit` sets these.
  const { id: _id, status: _status, admitted: _admitted, ...drafted } = candidate.draft_case;
  return { id: proposedId(candidate), entrypoint, scenario, priority, status: "draft", ...drafted };
}

/** The keys that are missing or wrong, and keep the candidate from being admitted as it is. */
export function missingKeys(candidate: Candidate): string[] {
  const issues = Case.safeParse(toCaseData(candidate)).error?.issues ?? [];
  return [...new Set(issues.map(({ path }) => keyPath(path) || "its keys"))];
}

/** The candidate as a case file, with a commented example for each part that it lacks. */
export function formatDraft(candidate: Candidate): string {
  const drafted = toCaseData(candidate);
  const blanks = Object.entries(EXAMPLES).flatMap(([key, blank]) => (key in drafted ? [] : asComment(blank)));
  const source = asComment(`Drafted from ${candidate.candidate_id}: ${oneLine(candidate.why, 300)}`);
  return [source, toYaml(drafted), ...blanks].join("");
}

export function parseCandidateId(text: string): string | undefined {
  return CANDIDATE_LINE.exec(text)?.[1];
}

/** The pattern that matches just this path. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!]/g, "\\$&");
}
