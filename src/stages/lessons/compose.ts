import type { Lesson, LessonEvidence, LessonProof } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import { shortCommit } from "../../core/text.ts";
import { folderScope } from "../../domain/lessons/scope.ts";
import { normalizedWords } from "../../domain/reports/quotation.ts";
import { stableId } from "../../system/ids.ts";
import { withoutBlamedExamples } from "./findings/examples.ts";
import { toEvidence } from "./sightings.ts";

const MAX_FILES_IN_SCOPE = 5;
const FILLER = new Set("a an the of to in on for and or is be it its that with must should always".split(" "));

/** The parts of a lesson that its author writes. A model never gives `evidence`: those links come from the finding. */
export interface LessonWording {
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
  wording: LessonWording,
  finding: LinkedFinding | undefined,
  known: readonly LinkedFinding[],
  today: string,
): Lesson {
  const evidence = { ...(finding && toEvidence(finding)), ...wording.evidence };
  const ownPatterns = finding && finding.kind !== "done_right" ? [finding.pattern] : [];
  return {
    lesson_id: wording.lesson_id,
    rule: wording.rule,
    scope: wording.scope.length > 0 ? wording.scope : scopeFromFiles(finding?.files ?? []),
    reason: wording.reason ?? finding?.summary ?? "",
    evidence: Object.keys(evidence).length > 0 ? [evidence] : [],
    done_right: wording.done_right ?? (finding && findExample(finding, known)) ?? null,
    seen_on: [today],
    last_seen: today,
    status: "candidate",
    owner: wording.owner,
    verification: wording.check ?? null,
    patterns: wording.patterns?.length ? wording.patterns : ownPatterns,
  };
}

/** Up to five files are named one by one, and more by their folders. `?` replaces a glob's special characters. */
function scopeFromFiles(files: readonly string[]): string[] {
  const literal = files.map((path) => path.replace(/[*?[\]{}()!\\]/g, "?"));
  return files.length <= MAX_FILES_IN_SCOPE ? literal : folderScope(literal).slice(0, 20);
}

/** An example of the work done right: the verified fix of the same task, or else the latest one in the same files. */
function findExample({ subject, files }: LinkedFinding, known: readonly LinkedFinding[]): string | undefined {
  const examples = withoutBlamedExamples(known).filter(({ pattern, fix }) => pattern === "verified_fix" && fix);
  const example =
    examples.find((each) => each.subject === subject) ??
    examples.find((each) => each.files.some((file) => files.includes(file)));
  return example && `${shortCommit(example.fix ?? "")}: ${example.summary}`;
}

/** An id made of the rule's first four words, such as `flush-settings-before-exit`, numbered if it is taken. */
export function newLessonId(rule: string, taken: ReadonlySet<string>): string {
  const words = normalizedWords(rule).filter((word) => /^[a-z\d]+$/.test(word) && !FILLER.has(word));
  const stem = words.slice(0, 4).join("-").slice(0, 48).replace(/-$/, "") || stableId("lesson", [rule], 6);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

export function isSameRule(one: string, other: string): boolean {
  return normalizedWords(one).join(" ") === normalizedWords(other).join(" ");
}

/** Where the evidence names no failing or passing run, fills in the runs of the proof. */
export function withProofRuns(lesson: Lesson, proof: LessonProof | undefined): Lesson {
  if (proof?.verdict !== "pass") return lesson;
  const runs = {
    failing_run: `check at ${shortCommit(proof.faulty)}`,
    passing_run: `check at ${shortCommit(proof.fix)}`,
  };
  const evidence = lesson.evidence.map((entry) => (entry.fix === proof.fix ? { ...runs, ...entry } : entry));
  return { ...lesson, evidence };
}
