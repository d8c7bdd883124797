import type { Lesson } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { modelClearance } from "../../domain/models/access.ts";
import type { Project } from "../../domain/project.ts";
import { findPrivateQuotes } from "../../domain/reports/private-quotes.ts";
import { attemptsOf } from "../../store/attempts.ts";
import { seesWhole } from "../../store/clearance/index.ts";
import { getCluster } from "../../store/clusters.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { reviewsOf } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import { redact } from "../../system/redaction/index.ts";

const MAX_COMMIT_LENGTH = 12_000;
const MAX_FILES = 20;
const MAX_LESSONS = 100;
const WITHHELD = "(withheld: it quotes feedback that is not public)";

/** What the model reads about one finding. It holds no report, and text that quotes a non-public one is withheld. */
export async function buildDraftInput(
  { git, store: { db }, config }: Project,
  finding: LinkedFinding,
  lessons: readonly Lesson[],
): Promise<{ data: unknown; signal_ids: string[]; visibility: Visibility }> {
  const { kind, pattern } = finding;
  // What a person wrote about an incident is private.
  const isIncident = pattern === "incident";
  const visibility = isIncident && modelClearance({ config }, "lessons") === "private" ? "private" : "public";
  const files = finding.files.slice(0, MAX_FILES);
  const { notes, signal_ids } = await readTaskNotes(db, finding.subject);
  const rules = lessons.filter(({ status }) => status !== "retired").slice(-MAX_LESSONS);
  const commits = await Promise.all([finding.faulty, finding.fix].map((commit) => showCommit(git, commit, files)));
  const own = [isIncident && visibility === "public" ? `Incident ${finding.subject}` : finding.summary, ...commits];
  const quoting = await findPrivateQuotes(db, [...own, ...notes, ...rules.map(({ rule }) => rule)]);
  const shown = (text: string): Promise<string> => redact(quoting.has(text) ? WITHHELD : text);
  const [summary, faulty_commit, fix_commit] = await Promise.all(own.map(shown));
  const data = {
    finding: { kind, pattern, summary, files },
    faulty_commit,
    fix_commit,
    notes: await Promise.all(notes.map(shown)),
    test_command: config.checks.test?.command ?? null,
    lessons: await Promise.all(
      rules.map(async ({ lesson_id, rule, scope }) => ({ lesson_id, rule: await shown(oneLine(rule, 300)), scope })),
    ),
  };
  return { data, signal_ids, visibility };
}

async function showCommit(git: Git, commit: string | null, files: readonly string[]): Promise<string> {
  if (!commit) return "";
  const options = ["--format=%B", "--no-ext-diff", "--no-textconv", "--no-color", "--diff-merges=first-parent"];
  return ((await git.ask(["show", ...options, commit, "--", ...files])) ?? "").slice(0, MAX_COMMIT_LENGTH);
}

/** What the task's workers and reviewers wrote. They may retell a report, so all reports must be public. */
async function readTaskNotes(db: Db, subject: string | null): Promise<{ notes: string[]; signal_ids: string[] }> {
  const task = await rowsWhere(db, "tasks", { task_id: subject ?? "" })
    .selectAll()
    .executeTakeFirst();
  if (!task || !(await seesWhole(db, "public", task.cluster_id))) return { notes: [], signal_ids: [] };
  const signals = await signalsOf(db, (await getCluster(db, task.cluster_id)).cluster_id);
  const attempts = (await attemptsOf(db, task.task_id)).flatMap(({ number, report, failure }) => [
    ...(report ? [`Attempt ${number}, the worker: ${report.hypothesis} ${report.summary}`] : []),
    ...(failure ? [`Attempt ${number} failed: ${failure}`] : []),
  ]);
  const reviews = (await reviewsOf(db, task.task_id)).flatMap(({ report }) =>
    report.findings.map(({ message }) => `The reviewer: ${message}`),
  );
  return {
    notes: [...attempts, ...reviews].slice(0, 30).map((note) => oneLine(note, 1000)),
    signal_ids: signals.map(({ signal_id }) => signal_id),
  };
}
