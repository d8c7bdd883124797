import { z } from "zod";
import type { Verdict } from "../verdicts.ts";
import { Instant } from "./common.ts";
import type { Check } from "./evidence.ts";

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
export interface LessonProof {
  lesson_id: string;
  verification: string;
  faulty: string;
  fix: string;
  verdict: Verdict;
  reason: string;
  checks: Check[];
  checked_at: string;
}

/** A file's whole text before and after. Null means that the file does not exist. */
export interface FileEdit {
  path: string;
  before: string | null;
  after: string | null;
}

/** What a review would like to change. */
export interface LessonChange {
  kind: "add" | "sighting" | "promote" | "merge" | "narrow" | "retire";
  lesson_id: string;
  summary: string;
  edits: FileEdit[];
}

/** A change that waits in the store for a person. */
export interface LessonProposal extends LessonChange {
  proposal_id: string;
  diff: string;
  /** The verification cases that it affects. */
  cases: string[];
  /** How it loosens a check, widens a permission or changes policy. If it does, only `owner` may apply it. */
  needs_owner: string[];
  owner: string;
  status: "waiting" | "applied" | "dismissed" | "superseded";
  proposed_by: string;
  proposed_at: string;
}
