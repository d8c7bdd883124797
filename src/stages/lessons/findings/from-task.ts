import type { LinkedFinding } from "../../../core/records/lesson-review.ts";
import type { Attempt, Task } from "../../../core/records/task.ts";
import { count, listOf } from "../../../core/text.ts";
import { attemptsOf } from "../../../store/attempts.ts";
import { historyOf } from "../../../store/moves.ts";
import type { Db } from "../../../store/schema.ts";
import { reviewsOf, verificationsOf, waiversOf } from "../../../store/tasks.ts";
import { stableId } from "../../../system/ids.ts";

type Facts = Partial<LinkedFinding> & Pick<LinkedFinding, "summary" | "files" | "happened_at">;

/** `about` identifies the record, so that every review gives the finding the same id. */
export function newFinding(kind: LinkedFinding["kind"], pattern: string, about: string, facts: Facts): LinkedFinding {
  const blank = { subject: null, faulty: null, fix: null, failing_run: null, passing_run: null };
  return { finding_id: stableId("f", [pattern, about], 10), kind, pattern, ...blank, ...facts };
}

/** Summaries are made of ids and codes alone: whatever a worker, a reviewer or a test wrote may quote a report. */
export async function* findInTask(db: Db, task: Task): AsyncGenerator<LinkedFinding> {
  const { task_id, landed } = task;
  const attempts = await attemptsOf(db, task_id);
  const merged = landed ? attempts.at(-1) : undefined;
  // No clone has a refused patch, so its base stands for the faulty commit: the base shows the same failure.
  const attemptFacts = ({ attempt_id, base, files }: Attempt): Omit<Facts, "summary" | "happened_at"> => ({
    subject: task_id,
    files: [...new Set([...files, ...(merged?.files ?? [])])],
    faulty: base,
    fix: landed,
    failing_run: attempt_id,
    passing_run: merged?.attempt_id ?? null,
  });

  for (const attempt of attempts) {
    const { proof, status } = attempt;
    const decisive = proof?.reasons.find(({ verdict }) => verdict === proof.verdict);
    if (!proof || !decisive || status !== "failed") continue;
    const codes = proof.reasons.map(({ code }) => code);
    yield newFinding("missing_validation", `refused_proof:${decisive.code}`, attempt.attempt_id, {
      ...attemptFacts(attempt),
      summary: `The proof refused attempt ${attempt.number} of ${task_id}: ${listOf([...new Set(codes)])}`,
      happened_at: attempt.ended_at ?? attempt.started_at,
    });
  }
  for (const { review_id, attempt_id, report, reviewed_at } of await reviewsOf(db, task_id)) {
    const attempt = attempts.find((each) => each.attempt_id === attempt_id);
    if (!attempt || report.verdict === "approve") continue;
    yield newFinding("rework", "changes_requested", review_id, {
      ...attemptFacts(attempt),
      summary: `The review sent attempt ${attempt.number} of ${task_id} back, with ${count(report.findings.length, "finding")}`,
      happened_at: reviewed_at,
    });
  }
  for (const { head, gate, waived_at } of await waiversOf(db, task_id))
    yield newFinding("missing_validation", `waiver:${gate}`, `${task_id} ${head}`, {
      summary: `The gate ${gate} was waived for ${task_id}`,
      subject: task_id,
      files: attempts.find((attempt) => attempt.head === head)?.files ?? [],
      happened_at: waived_at,
    });
  if (merged) yield* findInMergedTask(db, task, merged);
}

async function* findInMergedTask(db: Db, task: Task, attempt: Attempt): AsyncGenerator<LinkedFinding> {
  const { task_id, landed } = task;
  const { attempt_id, files, proof } = attempt;
  const about = { subject: task_id, files, happened_at: attempt.ended_at ?? attempt.started_at };

  // In a proof with no `reasons`, a check was skipped only because it did not apply, such as another package's suite.
  const skipped = proof?.reasons.length ? proof.checks.filter(({ result }) => result === "not_run") : [];
  const unseen = proof?.plan?.cases.filter(({ verdict }) => verdict === "blocked" || verdict === "unobserved") ?? [];
  const notRun = [...new Set([...skipped.map(({ name }) => name), ...unseen.map(({ id }) => `case ${id}`)])];
  if (notRun.length > 0) {
    const summary = `${task_id} was merged with ${count(notRun.length, "check")} not run: ${listOf(notRun.slice(0, 3))}`;
    yield newFinding("missing_validation", "check_not_run", attempt_id, { ...about, summary });
  }

  const moves = (await historyOf(db, task.cluster_id)).filter((move) => move.task_id === task_id);
  const attested = moves.find(({ from, to }) => from === "released" && to === "notification_pending");
  if (attested) {
    const summary = `The fix of ${task_id} was attested, and never verified in a release`;
    yield newFinding("missing_validation", "attested", task_id, { ...about, summary, happened_at: attested.at });
  }

  for (const { tag, revision, judgement, checked_at } of await verificationsOf(db, task_id)) {
    const run = `${task_id} in ${tag}`;
    if (judgement.verdict === "fail")
      yield newFinding("bad_merge", "failed_in_release", run, {
        ...about,
        summary: `The regression test of ${task_id} failed in ${tag}`,
        faulty: revision,
        failing_run: run,
        happened_at: checked_at,
      });
    if (judgement.verdict === "pass" && proof?.verdict === "pass")
      yield newFinding("done_right", "verified_fix", task_id, {
        ...about,
        summary: `The test of ${task_id} failed before its fix, passed with it, and passed in ${tag}`,
        faulty: attempt.base,
        fix: landed,
        failing_run: attempt_id,
        passing_run: run,
        happened_at: checked_at,
      });
  }
}
