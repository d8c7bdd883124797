import { z } from "zod";
import { Instant, VerdictSchema } from "./common.ts";
import { Check } from "./evidence.ts";

export const LESSONS_FOLDER = "hearsay/lessons";
export const STANDARDS_FILE = "hearsay/standards.md";

/** One time that the mistake was made. */
export const LessonEvidence = z
  .object({
    /** The original failure: a link, or the id of a task or incident. */
    issue: z.string(),
    failing_run: z.string(),
    /** The commit that has the mistake, where the check must fail. */
    faulty: z.string(),
    /** The commit that mends it, where the check must pass. */
    fix: z.string(),
    passing_run: z.string(),
    /** The finding behind it. A later review that finds it again does not count it twice. */
    finding: z.string(),
  })
  .partial();
export type LessonEvidence = z.infer<typeof LessonEvidence>;

/** A rule learnt from a mistake, with the check that would have caught it. */
export const Lesson = z.object({
  lesson_id: z.string(),
  rule: z.string(),
  /** Path globs, or plain words. Empty is the whole project. */
  scope: z.array(z.string()),
  reason: z.string(),
  evidence: z.array(LessonEvidence),
  done_right: z.string().nullable(),
  /** Distinct review dates, in the project's time zone. */
  seen_on: z.array(z.iso.date()),
  last_seen: z.iso.date().nullable(),
  status: z.enum(["candidate", "standard", "retired"]),
  owner: z.string(),
  /** The check: a command, or `case <id>`. */
  verification: z.string().nullable(),
  /** The `pattern`s of findings that count as this mistake coming back, when they fall in its scope. */
  patterns: z.array(z.string()),
});
export type Lesson = z.infer<typeof Lesson>;

/** Something in git or the store that went wrong, or was verifiably done right. It holds no feedback text. */
export const LessonFinding = z.object({
  /** Derived from what it is about, so that a later review gives the same finding the same id. */
  finding_id: z.string(),
  kind: z.enum(["rework", "bad_merge", "missing_validation", "done_right"]),
  /** What recurs, such as `revert`, `fix_without_test` or `refused_proof:not_red`. */
  pattern: z.string(),
  summary: z.string(),
  files: z.array(z.string()),
  faulty: z.string().nullable(),
  fix: z.string().nullable(),
  /** The task or incident that it is about. */
  subject: z.string().nullable(),
  happened_at: Instant,
});
export type LessonFinding = z.infer<typeof LessonFinding>;

/** Hearsay's own run of a lesson's check. Only `pass` makes the lesson proven; nothing in its file can. */
export const LessonProof = z.object({
  lesson_id: z.string(),
  verification: z.string(),
  faulty: z.string(),
  fix: z.string(),
  verdict: VerdictSchema,
  reason: z.string(),
  checks: z.array(Check),
  checked_at: Instant,
});
export type LessonProof = z.infer<typeof LessonProof>;

/** A file's whole text before and after. Null means that the file does not exist. */
export const FileEdit = z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() });
export type FileEdit = z.infer<typeof FileEdit>;

/** What a review would like to change. */
export const LessonChange = z.object({
  kind: z.enum(["add", "sighting", "promote", "merge", "narrow", "retire"]),
  lesson_id: z.string(),
  summary: z.string(),
  edits: z.array(FileEdit),
});
export type LessonChange = z.infer<typeof LessonChange>;

/** A change that waits in the store for a person. */
export const LessonProposal = LessonChange.extend({
  proposal_id: z.string(),
  diff: z.string(),
  /** The verification cases that it affects. */
  cases: z.array(z.string()),
  /** How it loosens a check, widens a permission or changes policy. If it does, only `owner` may apply it. */
  needs_owner: z.array(z.string()),
  owner: z.string(),
  status: z.enum(["waiting", "applied", "dismissed", "superseded"]),
  proposed_by: z.string(),
  proposed_at: Instant,
});
export type LessonProposal = z.infer<typeof LessonProposal>;
