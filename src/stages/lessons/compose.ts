import { posix } from "node:path";
import type { Lesson, LessonEvidence, LessonProof } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import { shortCommit } from "../../core/text.ts";
import { wordsOf } from "../../domain/reports/quotation.ts";
import { stableId } from "../../system/ids.ts";
import { withoutSpoiltExamples } from "./findings/examples.ts";
import { evidenceOf } from "./sightings.ts";

const MOST_FILES_IN_SCOPE = 5;
const FILLER = new Set("a an the of to in on for and or is be it its that with must should always".split(" "));

/** What a person or a model says. The links come from the finding, never from a model. */
export interface Wording {
  lesson_id: string;
  rule: string;
  scope: string[];
  reason?: string;
  owner: string;
  check?: string | null;
  patterns?: string[];
  done_right?: string;
  evidence?: LessonEvidence;
}

export function composeLesson(
  wording: Wording,
  finding: LinkedFinding | undefined,
  known: readonly LinkedFinding[],
  today: string,
): Lesson {
  const evidence = { ...(finding && evidenceOf(finding)), ...wording.evidence };
  const ownPatterns = finding && finding.kind !== "done_right" ? [finding.pattern] : [];
  return {
    lesson_id: wording.lesson_id,
    rule: wording.rule,
    scope: wording.scope.length > 0 ? wording.scope : scopeOf(finding?.files ?? []),
    reason: wording.reason ?? finding?.summary ?? "",
    evidence: Object.keys(evidence).length > 0 ? [evidence] : [],
    done_right: wording.done_right ?? (finding && exampleFor(finding, known)) ?? null,
    seen_on: [today],
    last_seen: today,
    status: "candidate",
    owner: wording.owner,
    verification: wording.check ?? null,
    patterns: wording.patterns?.length ? wording.patterns : ownPatterns,
  };
}

function scopeOf(files: readonly string[]): string[] {
  const literal = (path: string): string => path.replace(/[*?[\]{}()!\\]/g, "?");
  if (files.length <= MOST_FILES_IN_SCOPE) return files.map(literal);
  const folders = files.map((file) => (file.includes("/") ? `${literal(posix.dirname(file))}/**` : literal(file)));
  return [...new Set(folders)].slice(0, 20);
}

/** The verified fix of the same task, or else the latest in the same files. */
function exampleFor({ subject, files }: LinkedFinding, known: readonly LinkedFinding[]): string | undefined {
  const examples = withoutSpoiltExamples(known).filter(({ pattern, fix }) => pattern === "verified_fix" && fix);
  const example =
    examples.find((each) => each.subject === subject) ??
    examples.find((each) => each.files.some((file) => files.includes(file)));
  return example && `${shortCommit(example.fix ?? "")}: ${example.summary}`;
}

/** A file name from the rule's first words, which none of `taken` has. */
export function lessonIdFor(rule: string, taken: ReadonlySet<string>): string {
  const words = wordsOf(rule).filter((word) => /^[a-z\d]+$/.test(word) && !FILLER.has(word));
  const stem = words.slice(0, 4).join("-").slice(0, 48).replace(/-$/, "") || stableId("lesson", [rule], 6);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

export function isSameRule(one: string, other: string): boolean {
  return wordsOf(one).join(" ") === wordsOf(other).join(" ");
}

/** Where nothing recorded a failing or a passing run, Hearsay's own runs of the check are those. */
export function withRuns(lesson: Lesson, proof: LessonProof | undefined): Lesson {
  if (proof?.verdict !== "pass") return lesson;
  const runs = {
    failing_run: `check at ${shortCommit(proof.faulty)}`,
    passing_run: `check at ${shortCommit(proof.fix)}`,
  };
  return {
    ...lesson,
    evidence: lesson.evidence.map((entry) => (entry.fix === proof.fix ? { ...runs, ...entry } : entry)),
  };
}
