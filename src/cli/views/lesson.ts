import type { Check } from "../../core/records/evidence.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import { count, lastLines, listOf, shortCommit } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { facts, indent, next, paragraphs, screenWidth, section, table, truncate } from "../terminal/layout.ts";
import { bold, dim, green, yellow } from "../terminal/style.ts";

type Review = ResultOf<"lesson review">;
type View = Omit<ResultOf<"lesson list">["lessons"][number], "came_back">;

const KINDS = {
  rework: "rework",
  bad_merge: "should not have merged",
  missing_validation: "missing validation",
  done_right: "done right",
} as const;

function wrap(line: string, width: number): string {
  return line.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "gy"), "$1\n");
}

export function describeProven({ proven }: { proven: boolean }): string {
  return proven ? green("proven") : yellow("unproven");
}

export function brokenFiles(broken: Review["broken"]): string {
  return broken.map(({ message, hint }) => `${yellow("Not read:")} ${message}\n${indent(dim(hint))}`).join("\n");
}

export function findingTable(findings: readonly LinkedFinding[]): string {
  const width = screenWidth() - 20;
  const rows = findings.map(({ finding_id, happened_at, pattern, summary, files }) => {
    const place = files.length > 2 ? `${files[0]} and ${count(files.length - 1, "more file")}` : files.join(", ");
    const details = truncate(`${happened_at.slice(0, 10)}  ${pattern}  ${place}`, width);
    return [finding_id, `${wrap(truncate(summary, 3 * width), width)}\n${dim(details)}`];
  });
  return table(rows);
}

function presentProposals(proposals: Review["proposals"]): string {
  const rows = proposals.map(({ proposal_id, kind, lesson_id, summary, needs_owner, owner }) => [
    proposal_id,
    `${kind} ${lesson_id}${needs_owner.length > 0 ? yellow(`, for ${owner} to apply`) : ""}\n${dim(wrap(truncate(summary, 600), screenWidth() - 20))}`,
  ]);
  const [first] = proposals;
  return paragraphs(section("Proposed", table(rows)), first && next(`hearsay lesson proposals ${first.proposal_id}`));
}

function whatWasRead({ range: { from, to, commits }, releases, findings }: Review): string {
  const span = to ? ` (${from ? `${shortCommit(from)}..` : "up to "}${shortCommit(to)})` : "";
  const tags = releases.length > 0 ? ` and ${count(releases.length, "release")}` : "";
  const kinds = Object.entries(KINDS).flatMap(([kind, words]) => {
    const { length } = findings.filter((finding) => finding.kind === kind);
    return length > 0 ? [`${length.toLocaleString("en-US")} ${words}`] : [];
  });
  const found =
    findings.length > 0 ? `${count(findings.length, "new finding")}: ${kinds.join(", ")}.` : "No new findings.";
  return `Reviewed ${count(commits, "commit")}${span}${tags}.\n${found}`;
}

export function presentReview(review: Review): string {
  const { hotspots, worth_a_lesson, proposals } = review;
  const [finding] = worth_a_lesson;
  const rework = hotspots.map(({ file, times }) => [count(times, "time"), truncate(file, 200)]);
  return paragraphs(
    whatWasRead(review),
    review.notes.map(yellow).join("\n"),
    brokenFiles(review.broken),
    section("Where rework gathers", table(rework)),
    section("Worth a lesson", findingTable(worth_a_lesson)),
    presentProposals(proposals) ||
      (finding && next(`hearsay lesson add --finding ${finding.finding_id} --rule "…" --check "…"`)),
    finding && dim("All findings: hearsay lesson findings"),
  );
}

export function lessonFacts(lesson: View): string {
  const waiting = lesson.waiting_dates.map((date) => `${date} ${dim("(not in the file yet)")}`);
  return facts({
    Rule: lesson.rule,
    Scope: lesson.scope.join(", ") || "the whole project",
    Reason: lesson.reason,
    Status: `${lesson.status}, ${describeProven(lesson)}`,
    Check: lesson.verification,
    Proof: lesson.proof_note,
    "Seen on": [...lesson.seen_on, ...waiting].join(", "),
    "Done right": lesson.done_right,
    Owner: lesson.owner,
    File: lesson.file,
  });
}

export function checkRuns(checks: readonly Check[]): string {
  return table(
    checks.map(({ revision, result, name, log }) => [
      shortCommit(revision),
      result,
      result === "pass" || !log.trim() ? name : `${name}\n${dim(lastLines(log, 4))}`,
    ]),
  );
}

export function presentLesson(lesson: ResultOf<"lesson show">): string {
  const { lesson_id, came_back, recurrences, given_to, proposals, proven, verification } = lesson;
  const evidence = lesson.evidence.map(({ issue, failing_run, faulty, fix, passing_run, finding }) =>
    facts({
      Failure: issue,
      Faulty: faulty?.replace(/^([\da-f]{8})[\da-f]{32,}$/, "$1"),
      "Failing run": failing_run,
      Fix: fix?.replace(/^([\da-f]{8})[\da-f]{32,}$/, "$1"),
      "Passing run": passing_run,
      Finding: finding,
    }),
  );
  const dates = [...lesson.seen_on.slice(1), ...lesson.waiting_dates];
  const since = recurrences.length > 0 ? count(recurrences.length, "time") : `on ${listOf(dates)}`;
  return paragraphs(
    `${bold(lesson_id)}\n${lessonFacts(lesson)}`,
    section("Evidence", paragraphs(...evidence)),
    came_back
      ? `${yellow(`The mistake has come back ${since} since the lesson was made.`)}\n${indent(findingTable(recurrences.slice(-5)))}`.trimEnd()
      : "The mistake has not come back since the lesson was made.",
    section("Given to", table(given_to.slice(-10).map(({ role, record_id, subject }) => [role, record_id, subject]))) ||
      dim("No triager, worker or reviewer has been given it yet."),
    presentProposals(proposals) || (!proven && verification && next(`hearsay lesson prove ${lesson_id}`)),
  );
}
