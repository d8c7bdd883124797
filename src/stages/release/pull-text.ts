import { taskTrailer } from "../../adapters/forges/git/history.ts";
import { defuse } from "../../adapters/markup/defuse.ts";
import { forgeScope, isReviewedOnForge } from "../../core/config/forge.ts";
import type { Pull, PullText } from "../../core/ports/forge.ts";
import type { Proof } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { learnConvention } from "../../core/subjects/convention.ts";
import { cleanSubject, withoutClosedIssues } from "../../core/subjects/write.ts";
import { listOf, oneLine } from "../../core/text.ts";
import { proofAsMarkdown } from "../../core/wording/evidence-markdown.ts";
import type { Project } from "../../domain/project.ts";
import { waivedGates } from "../../domain/tasks/approval.ts";
import { type ProvenAttempt, targetHead } from "../../domain/tasks/patch.ts";
import {
  isOpenToForge,
  isSecurityFix,
  mayPublishWords,
  neutralSubject,
  wordsOf,
} from "../../domain/tasks/public-words.ts";
import { readSubject, recentSubjects } from "../../domain/tasks/subjects.ts";
import { signalsOf } from "../../store/signals/read.ts";

const PROSE_LENGTH = 1500;
const MOST_ISSUES = 20;

/** The patch's head has to be in the project's repository. */
export async function describePull(project: Project, task: Task, attempt: ProvenAttempt): Promise<PullText> {
  const { store, git, config } = project;
  const { report, proof, worker } = attempt;
  const hasWords =
    report && (await mayPublishWords(project, task, wordsOf(report), { worker, git, patch: attempt.head }));
  const [cause, change] = hasWords ? [asProse(report.hypothesis), asProse(report.summary)] : [];
  const issues = await listIssues(project, task);
  const waived = (await waivedGates(store.db, attempt)).map((code) => ({ code, reason: "" }));
  const parts = [
    cause && `**Cause:** ${cause}`,
    change && `**Change:** ${change}`,
    issues.length > 0 && `**Reported in** ${listOf(issues)}. Merging closes no issue.`,
    proofAsMarkdown({ ...forPublic(proof), waived }).trimEnd(),
    isReviewedOnForge(config)
      ? "Hearsay merges only the commit that it has proven. If you push to this branch, merge it yourself."
      : "A push to this branch voids the approval, and Hearsay will then not merge it.",
    taskTrailer(task.task_id),
  ];
  // A report may have turned out to be private since the commit was made.
  const subject = await readSubject(git, attempt.head);
  const neutral = neutralSubject(attempt.files);
  const isNeutral = subject.toLowerCase().endsWith(neutral.toLowerCase());
  const title = isNeutral || (await mayPublishWords(project, task, [subject])) ? subject : neutral;
  return { title: defuse(oneLine(title, 200)), body: parts.filter(Boolean).join("\n\n") };
}

/** One paragraph whose only markup is its code spans. */
function asProse(text: string): string {
  return defuse(withoutClosedIssues(oneLine(text, PROSE_LENGTH)))
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[\\`*~$<[\]]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&")))
    .join("");
}

/** References to the problem's issues on this forge, of those that the pull request's readers can read. */
async function listIssues({ store, config }: Project, task: Task): Promise<string[]> {
  const { forge } = config;
  if (forge.kind === "git" || (await isSecurityFix(store.db, task))) return [];
  const issues = (await signalsOf(store.db, task.cluster_id))
    .filter((signal) => signal.source === forge.kind && signal.source_id === signal.thread)
    .filter((signal) => isOpenToForge(config, signal))
    .sort((a, b) => Number(a.source_id) - Number(b.source_id))
    .map(
      ({ source_scope, source_id }) =>
        `${source_scope === forgeScope(forge).source_scope ? "" : source_scope}#${source_id}`,
    );
  return issues.filter((issue) => /^(?:[\w.-]+\/[\w.-]+)?#\d+$/.test(issue)).slice(0, MOST_ISSUES);
}

/** Only what Hearsay measured, and what the diff shows anyway. A log or a failure's message may quote a reporter. */
function forPublic(proof: Proof): Proof {
  const { reasons, suspicions, tests, checks, changed_expectations = [] } = proof;
  return {
    ...proof,
    notes: proof.notes?.map(defuse),
    reasons: reasons.map((reason) => ({ ...reason, message: "" })),
    suspicions: suspicions.map(({ code }) => ({ code, message: "" })),
    tests: tests.map((test) => ({ ...test, id: defuse(test.id), message: null })),
    checks: checks.map((check) => ({ ...check, name: defuse(check.name), command: "", log: "" })),
    changed_expectations: changed_expectations.map(({ kind, id, file, before, after }) => ({
      kind,
      id: defuse(id),
      file: defuse(file),
      before: defuse(before),
      after: defuse(after),
    })),
  };
}

/** It takes the pull request's title, which a maintainer may have improved. The trailer leads to the fix's release. */
export async function mergeMessage(project: Project, task: Task, { title, number }: Pull): Promise<PullText> {
  const { hasPullNumber } = learnConvention(await recentSubjects(project.git, await targetHead(project)));
  const subject = cleanSubject(title) || `Merge ${task.task_id}`;
  return { title: hasPullNumber ? `${subject} (#${number})` : subject, body: taskTrailer(task.task_id) };
}

export async function describeRevert({ git }: Project, landed: string): Promise<PullText> {
  const subject = defuse(oneLine(cleanSubject(await readSubject(git, landed)), 200));
  return { title: `Revert: ${subject}`, body: `This reverts commit ${landed}.` };
}
