import type { LessonFinding } from "../../../core/records/lesson.ts";
import { oneLine, shortCommit } from "../../../core/text.ts";
import { stableId } from "../../../system/ids.ts";
import type { Change } from "./changes.ts";
import type { FileDiff } from "./file-diff.ts";

const FILES_LIMIT = 20;

const KINDS = {
  revert: "rework",
  fix_of_fix: "rework",
  reverted_soon: "bad_merge",
  conflict_markers: "bad_merge",
  focused_test: "bad_merge",
  skipped_test: "bad_merge",
  unfinished_commit: "bad_merge",
  deleted_test: "bad_merge",
  fix_without_test: "missing_validation",
  fix_with_test: "done_right",
} as const satisfies Record<string, LessonFinding["kind"]>;

export type Pattern = keyof typeof KINDS;

interface Details {
  /** Is given the files in words, such as "src/a.js and 2 more". */
  summary: (files: string) => string;
  files: readonly FileDiff[];
  faulty?: string;
  fix?: string;
}

/** A change shows each pattern at most once, so the id is made from the pattern and the commit. */
export function historyFinding(
  pattern: Pattern,
  change: Change,
  { summary, files, faulty, fix }: Details,
): LessonFinding {
  const paths = [...new Set(files.map(({ path }) => path))];
  const first = printable(paths[0] ?? "no file", 100);
  return {
    finding_id: stableId("f", [pattern, change.id]),
    kind: KINDS[pattern],
    pattern,
    summary: summary(paths.length > 1 ? `${first} and ${paths.length - 1} more` : first),
    files: paths.slice(0, FILES_LIMIT),
    faulty: faulty ?? null,
    fix: fix ?? null,
    subject: null,
    happened_at: new Date(change.time * 1000).toISOString(),
  };
}

/** Such as `1a2b3c4d "Fix the export"`. */
export function formatCommit({ id, title, subject }: Pick<Change, "id" | "title" | "subject">): string {
  return `${shortCommit(id)} "${printable(title || subject, 50)}"`;
}

function printable(text: string, length: number): string {
  return oneLine(text, length);
}
