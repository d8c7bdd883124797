import { append } from "../../../core/lists.ts";
import type { LinkedFinding } from "../../../core/records/lesson-review.ts";

/** How costly each pattern is. A pattern that is not listed takes the weight of its kind: the last three entries. */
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

/** The files whose work had to be redone, most often first. */
export function findHotspots(findings: readonly LinkedFinding[]): Hotspot[] {
  const occasions = new Map<string, string[]>();
  for (const finding of findings.filter(({ kind }) => kind === "rework" || kind === "bad_merge"))
    for (const file of finding.files) append(occasions, file, commitOrTask(finding));
  return [...occasions]
    .map(([file, all]) => ({ file, times: new Set(all).size }))
    .sort((a, b) => b.times - a.times || (a.file < b.file ? -1 : 1));
}

/** The commit or task that a finding is about. One commit can be a revert, rework and untested, and counts once. */
function commitOrTask({ fix, subject, faulty, finding_id }: LinkedFinding): string {
  return fix ?? subject ?? faulty ?? finding_id;
}

/**
 * The mistakes most worth a lesson: costly, provable, in files that keep needing rework, and recent. `findings` must be
 * newest first. The result has at most one for each commit or task, and one for each pattern in the same file.
 */
export function rankForLessons(
  findings: readonly LinkedFinding[],
  taken: ReadonlySet<string>,
  most: number,
): LinkedFinding[] {
  const timesRedone = new Map(findHotspots(findings).map(({ file, times }) => [file, times]));
  const used = new Set(findings.filter(({ finding_id }) => taken.has(finding_id)).map(commitOrTask));
  const ranked = findings
    .filter(({ kind }) => kind !== "done_right")
    .map((finding, index) => {
      const { pattern, kind, files, faulty, fix } = finding;
      const mostRedone = files.reduce((best, file) => Math.max(best, timesRedone.get(file) ?? 0), 0);
      const cost = WEIGHTS[pattern.split(":")[0] ?? ""] ?? WEIGHTS[kind] ?? 0;
      const place = Math.min(3, Math.log2(1 + mostRedone) / Math.sqrt(files.length || 1));
      return { finding, score: cost + (faulty && fix ? 2 : 0) + place - (3 * index) / findings.length };
    })
    .sort((a, b) => b.score - a.score);
  const chosen: LinkedFinding[] = [];
  for (const { finding } of ranked) {
    if (chosen.length >= most) break;
    const keys = [commitOrTask(finding), `${finding.pattern} ${finding.files[0] ?? finding.finding_id}`];
    if (keys.some((key) => used.has(key))) continue;
    for (const key of keys) used.add(key);
    chosen.push(finding);
  }
  return chosen;
}
