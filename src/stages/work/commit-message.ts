import { taskTrailer } from "../../adapters/forges/git/history.ts";
import { isMirrored } from "../../adapters/forges/git/refs.ts";
import { defuse } from "../../adapters/markup/defuse.ts";
import { saysFix, saysUnfinished } from "../../core/commit-messages.ts";
import { inert } from "../../core/control-characters.ts";
import type { Attempt, Task, WorkerReport } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import { learnConvention, parseSubject } from "../../core/subjects/convention.ts";
import { cleanSubject, withoutClosedIssues, writeSubject } from "../../core/subjects/write.ts";
import type { Project } from "../../domain/project.ts";
import { mayPublishWords, neutralSubject, wordsOf } from "../../domain/tasks/public-words.ts";
import { recentSubjects } from "../../domain/tasks/subjects.ts";
import { attemptsOf } from "../../store/attempts.ts";
import { Git } from "../../system/git/git.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import { fileRole } from "../../verify/file-role.ts";

const BODY_LENGTH = 4000;
/** These describe a round of review and not the patch, or nothing at all. */
const SAYS_NOTHING =
  /^(?:(?:address|appl|respond|incorporat)\w*\b.{0,20}\b(?:review|feedback|comments|requested changes)\b|(?:done|ok|fix(?:ed)?(?: it| the bug)?)(?:$|[.!]))/i;
/** Lines that would have Hearsay take the commit for another task's, or for a revert. */
const MISLEADING_LINE = /^(?:Hearsay-Task:|This reverts commit).*/gim;

interface Patch {
  /** The repository that has `tree`. */
  git: Git;
  tree: string;
  report: WorkerReport;
  files: readonly string[];
  /** The message of the worker's own commit, if they are a person who made one. */
  ownMessage?: string;
}

/** Says what changed, in the project's convention, and in the best words that may be published. */
export async function writeCommitMessage(
  project: Project,
  task: Task,
  attempt: Attempt,
  patch: Patch,
): Promise<string> {
  const { git, config } = project;
  const [ownSubject = "", ...rest] = (patch.ownMessage ?? "").split("\n");
  const body = withoutClosedIssues(inert(rest.join("\n")))
    .replace(MISLEADING_LINE, "")
    .trim()
    .slice(0, BODY_LENGTH);
  const words = await chooseWords(project, task, attempt, patch, ownSubject);
  const sources = patch.files.filter((path) => fileRole(path) === "source");
  const files = sources.length > 0 ? sources : patch.files;
  const convention = learnConvention(await recentSubjects(git, attempt.base));
  const nearby = convention.style === "plain" ? [] : await recentSubjects(git, attempt.base, files);

  const isOwn = words === ownSubject;
  const subject =
    isOwn && (convention.style === "plain" || parseSubject(words).style === convention.style)
      ? cleanSubject(words)
      : writeSubject(convention, { kind: task.contract.kind, words, files, nearby });
  const trailer = taskTrailer(task.task_id);
  // Git reads trailers from the last paragraph only, so ours joins a sign-off.
  const ending = isOwn && body ? `${body}${/^[\w-]+-by: .*$(?!\n)/im.test(body) ? "\n" : "\n\n"}${trailer}` : trailer;
  // Under `forge: git` too, someone may push the commit to a forge.
  const isProgramsWords = isProgram(attempt.worker) && words !== task.contract.goal;
  return `${isMirrored(config) || isProgramsWords ? defuse(subject) : subject}\n\n${ending}`;
}

async function chooseWords(
  project: Project,
  task: Task,
  attempt: Attempt,
  patch: Patch,
  ownSubject: string,
): Promise<string> {
  const earlier = (await attemptsOf(project.store.db, task.task_id)).filter(
    ({ worker, proof }) => worker === attempt.worker && proof?.verdict === "pass",
  );
  const reports = [patch.report, ...earlier.toReversed().flatMap(({ report }) => report ?? [])];
  const origin = { worker: attempt.worker, git: patch.git, patch: patch.tree };
  const said = [patch.ownMessage ?? "", ...reports.flatMap(wordsOf)];
  const mayQuoteWorker = said.some(Boolean) && (await mayPublishWords(project, task, said, origin));
  if (mayQuoteWorker && saysSomething(ownSubject)) return ownSubject;

  const { goal, acceptance } = task.contract;
  const offered = reports.flatMap(({ subject = "", summary }) => [subject, summary.trim().split("\n", 1)[0] ?? ""]);
  const words = mayQuoteWorker ? offered.find(saysSomething) : undefined;
  // Unless a person gave one, the goal is the first acceptance case, or only names the problem.
  const isGoalGiven = goal !== acceptance[0] && !goal.endsWith(task.cluster_id);
  const usesGoal = (isGoalGiven || !words) && saysSomething(goal) && (await mayPublishWords(project, task, [goal]));
  return usesGoal ? goal : (words ?? neutralSubject(patch.files));
}

function saysSomething(words: string): boolean {
  const { description } = parseSubject(cleanSubject(words));
  return /\p{L}/u.test(description) && !SAYS_NOTHING.test(description);
}

/** Of several commits in a person's workspace, the first that says it is a fix, or else the last that is finished. */
export async function readOwnMessage(workspace: string, base: string): Promise<string | undefined> {
  const log = await new Git(workspace).ask([
    "rev-list",
    "--reverse",
    "--no-merges",
    "--format=%x00%B%x00",
    `${base}..HEAD`,
    "--",
  ]);
  const subjectOf = (message: string): string => message.split("\n", 1)[0] ?? "";
  const messages = (log ?? "")
    .split("\0")
    .filter((message, index) => index % 2 === 1 && !saysUnfinished(subjectOf(message)));
  const message = messages.find((each) => saysFix(subjectOf(each))) ?? messages.at(-1);
  return message && redactSecrets(message.trim());
}
