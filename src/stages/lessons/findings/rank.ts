import type { LinkedFinding } from "../../../core/records/lesson-review.ts";

/** What each pattern cost the project. Any other counts as its kind does. */
const WEIGHTS: Record<string, number> = {
  incident: 12,
  rollback: 12,
  failed_in_release: 11,
  reopened: 11,
  refused_proof: 9,
  changes_requested: 8,
  waiver: 6,
  closed_too_soon: 1,
  unfinished_commit: 1,
  bad_merge: 6,
  rework: 4,
  missing_validation: 1,
};

export interface Hotspot {
  file: string;
  /** Commits and tasks that had to redo work in it. */
  times: number;
}

/** Where rework gathers, most first. */
export function hotspotsOf(findings: readonly LinkedFinding[]): Hotspot[] {
  const occasions = new Map<string, Set<string>>();
  for (const finding of findings) {
    if (finding.kind !== "rework" && finding.kind !== "bad_merge") continue;
    for (const file of finding.files) occasions.set(file, (occasions.get(file) ?? new Set()).add(occasionOf(finding)));
  }
  return [...occasions]
    .map(([file, { size }]) => ({ file, times: size }))
    .sort((a, b) => b.times - a.times || (a.file < b.file ? -1 : 1));
}

/** One commit can be a revert, rework and untested all at once. */
function occasionOf({ fix, subject, faulty, finding_id }: LinkedFinding): string {
  return fix ?? subject ?? faulty ?? finding_id;
}

/**
 * The mistakes most worth a rule: costly, provable, in a place that keeps needing rework, and recent. `findings` come
 * newest first. Each occasion gives at most one, and so does each pattern in one place.
 */
export function worthALesson(
  findings: readonly LinkedFinding[],
  taken: ReadonlySet<string>,
  most: number,
): LinkedFinding[] {
  const heat = new Map(hotspotsOf(findings).map(({ file, times }) => [file, times]));
  const used = new Set(findings.filter(({ finding_id }) => taken.has(finding_id)).map(occasionOf));
  const ranked = findings
    .filter(({ kind }) => kind !== "done_right")
    .map((finding, index) => {
      const { pattern, kind, files, faulty, fix } = finding;
      const hottest = files.reduce((best, file) => Math.max(best, heat.get(file) ?? 0), 0);
      const cost = WEIGHTS[pattern.split(":")[0] ?? ""] ?? WEIGHTS[kind] ?? 0;
      const place = Math.min(3, Math.log2(1 + hottest) / Math.sqrt(files.length || 1));
      return { finding, score: cost + (faulty && fix ? 2 : 0) + place - (3 * index) / findings.length };
    })
    .sort((a, b) => b.score - a.score);
  const chosen: LinkedFinding[] = [];
  for (const { finding } of ranked) {
    if (chosen.length >= most) break;
    const keys = [occasionOf(finding), `${finding.pattern} ${finding.files[0] ?? finding.finding_id}`];
    if (keys.some((key) => used.has(key))) continue;
    for (const key of keys) used.add(key);
    chosen.push(finding);
  }
  return chosen;
}
