import type { Lesson } from "../../../core/records/lesson.ts";
import { count, shortCommit } from "../../../core/text.ts";
import { folderScope, inScope } from "../../../domain/lessons/scope.ts";
import type { Project } from "../../../domain/project.ts";
import { recordLessonTrial } from "../../../store/lesson-proofs.ts";
import { rowsWhere } from "../../../store/rows.ts";
import { splitOnNul } from "../../../system/git/git.ts";
import { stableId } from "../../../system/ids.ts";
import { proveLesson, runCheck } from "../proving/prove.ts";
import { type Advice, adviseNarrowing, adviseRetiring } from "./advice.ts";

const MAX_GOOD_CHANGES = 50;
const TRIALS_PER_LESSON = 3;
const RUNS_PER_REVIEW = 12;
const MAX_FOLDERS = 5;

interface CommitFiles {
  commit: string;
  files: string[];
}

async function readCommitFiles({ git }: Project, revision: string | null | undefined): Promise<CommitFiles[]> {
  const commit = revision && (await git.findCommit(revision));
  if (!commit) return [];
  const files = await git.ask(["diff-tree", "-r", "-z", "--name-only", `${commit}^`, commit]);
  return [{ commit, files: splitOnNul(files ?? "") }];
}

/** Fixes that were verified or found done right, and that nothing has blamed since. Newest first. */
async function listGoodChanges(project: Project): Promise<CommitFiles[]> {
  const { db } = project.store;
  const verified = await db
    .selectFrom("verifications")
    .innerJoin("tasks", "tasks.task_id", "verifications.task_id")
    .select(["landed as commit", "judgement", "checked_at as at"])
    .orderBy("checked_at", "desc")
    .limit(MAX_GOOD_CHANGES)
    .execute();
  const doneRight = await rowsWhere(db, "lesson_findings", { kind: "done_right" })
    .select(["fix as commit", "happened_at as at"])
    .orderBy("happened_at", "desc")
    .limit(MAX_GOOD_CHANGES)
    .execute();
  const good = [...verified.filter(({ judgement }) => judgement.verdict === "pass"), ...doneRight];
  const commits = new Set(good.sort((a, b) => b.at.localeCompare(a.at)).flatMap(({ commit }) => commit ?? []));
  if (commits.size === 0) return [];
  const blamed = db.selectFrom("lesson_findings").select("faulty").where("kind", "!=", "done_right");
  for (const { faulty } of await blamed.where("faulty", "in", [...commits]).execute()) commits.delete(faulty ?? "");
  const changes: CommitFiles[] = [];
  for (const commit of commits) changes.push(...(await readCommitFiles(project, commit)));
  return changes;
}

/** Whether the commit comes after a fix of the lesson, and not while its mistake was known to be back. */
async function shouldPass({ git }: Project, { evidence }: Lesson, commit: string): Promise<boolean> {
  let isFixed = false;
  for (const { faulty, fix } of evidence) {
    const has = async (revision?: string): Promise<boolean> => {
      const known = revision && (await git.findCommit(revision));
      return known ? git.isAncestor(known, commit) : false;
    };
    if (await has(fix)) isFixed = true;
    else if (await has(faulty)) return false;
  }
  return isFixed;
}

/**
 * The check's verdict on a commit, or undefined once the review has used its 12 runs. Only `pass` and `fail` are
 * stored.
 */
async function tryCheck(
  project: Project,
  check: string,
  commit: string,
  budget: { runs: number },
): Promise<string | undefined> {
  const { store } = project;
  const trial_id = stableId("trial", [check, commit]);
  const known = await rowsWhere(store.db, "lesson_trials", { trial_id }).select("verdict").executeTakeFirst();
  if (known || budget.runs-- <= 0) return known?.verdict;
  project.progress({ message: `Trying \`${check}\` on the good change ${shortCommit(commit)}` });
  const { result: verdict } = await runCheck(project, check, commit);
  if (verdict === "pass" || verdict === "fail")
    await store.transaction((tx) => recordLessonTrial(tx, { trial_id, verdict }));
  return verdict;
}

function narrowOrRetire(lesson: Lesson, fixes: CommitFiles[], failed: CommitFiles[], tried: number): Advice {
  const commits = failed.map(({ commit }) => shortCommit(commit)).join(", ");
  const why = `Overbroad: its check fails on ${failed.length} of ${count(tried, "good change")} since its fix (${commits}).`;
  const fixedFiles = fixes.flatMap(({ files }) => files).filter((file) => inScope(lesson, { files: [file] }));
  const avoidsFailures = (scope: string[]): boolean =>
    scope.length > 0 && scope.length <= MAX_FOLDERS && !failed.some(({ files }) => inScope({ scope }, { files }));
  // Narrowing helps only a candidate: a standard's check is required, and runs on every change whatever its scope.
  const scope =
    lesson.status === "candidate" && [folderScope(fixedFiles), [...new Set(fixedFiles)]].find(avoidsFailures);
  const otherwise = "If the mistake is really back, dismiss this.";
  if (!scope) return adviseRetiring(lesson, `${why} Retire it, or mend its check. ${otherwise}`);
  const summary = `${why} Keep it to ${scope.join(", ")}, where the mistake was made. ${otherwise}`;
  return adviseNarrowing(lesson, scope, summary);
}

/** Lessons whose check fails on at least half of the latest good changes that it applies to. */
export async function adviseOnOverbroad(project: Project, lessons: readonly Lesson[]): Promise<Advice[]> {
  const checked = lessons.filter(({ verification, evidence }) => verification && evidence.some(({ fix }) => fix));
  const good = checked.length > 0 ? await listGoodChanges(project) : [];
  const budget = { runs: RUNS_PER_REVIEW };
  const advice: Advice[] = [];
  for (const lesson of good.length > 0 ? checked : []) {
    // A check that fails at its own fix is wrong, not broad, and the lesson shows as unproven.
    if (((await proveLesson(project, lesson))?.verdict ?? "pass") !== "pass") continue;
    const fixes = (await Promise.all(lesson.evidence.map(({ fix }) => readCommitFiles(project, fix)))).flat();
    const verdicts = new Map<CommitFiles, string | undefined>();
    for (const change of good) {
      if (verdicts.size === TRIALS_PER_LESSON) break;
      if (fixes.some(({ commit }) => commit === change.commit)) continue;
      if (lesson.status === "candidate" && !inScope(lesson, { files: change.files })) continue;
      if (await shouldPass(project, lesson, change.commit))
        verdicts.set(change, await tryCheck(project, lesson.verification ?? "", change.commit, budget));
    }
    const failed = [...verdicts].flatMap(([change, verdict]) => (verdict === "fail" ? change : []));
    if (failed.length > 0 && failed.length * 2 >= verdicts.size)
      advice.push(narrowOrRetire(lesson, fixes, failed, verdicts.size));
  }
  return advice;
}
