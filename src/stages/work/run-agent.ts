import { blocked } from "../../core/errors.ts";
import type { AgentResult } from "../../core/ports/agent.ts";
import type { Attempt, Task, WorkerReport } from "../../core/records/task.ts";
import { lastLines, shortCommit } from "../../core/text.ts";
import { asJson, brief, lessonsSection, type Section } from "../../domain/agents/briefing.ts";
import { findPostponement, reserveRun, runAgent } from "../../domain/agents/run.ts";
import { AGENT_PREFIX, findAgentWait, isAgent } from "../../domain/agents/waits.ts";
import { lessonsForTask } from "../../domain/lessons/relevant.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { failAttempt } from "../../domain/tasks/move.ts";
import { proofContext } from "../../domain/tasks/patch.ts";
import { type TaskNeed, taskStep } from "../../domain/tasks/step.ts";
import { currentTarget, type Target } from "../../domain/tasks/trial-merge.ts";
import { attemptsAtProblem, latestAttempt, updateAttempt } from "../../store/attempts.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { runSetup } from "../../verify/proof/setup.ts";
import { carryOver, reserveAttempt, returnAttempt, submitPatch, workBranch } from "./attempts.ts";
import { caseSection } from "./earlier-case.ts";
import { feedbackSection, findForgeFeedback } from "./forge-feedback.ts";

/** Lets the worker agent make one attempt, in a clone of its own. */
export const workStep: Step = taskStep({
  name: "work",
  role: "worker",
  permission: "work",
  states: ["accepted", "implementing"],
  waitKind: "work",
  assess,
  run: (context, task) => Workbench.use(context.git, (bench) => runAttempt(context, bench, task)),
});

async function assess(project: Project, task: Task): Promise<TaskNeed> {
  const { db } = project.store;
  const last = await latestAttempt(db, task.task_id);
  if (last && last.status !== "failed") return undefined;
  if (last && task.status === "implementing" && !isAgent(last.worker)) {
    return {
      on: last.worker,
      why: `attempt ${last.number} failed`,
      operation: "task show",
      input: { task_id: task.task_id },
    };
  }
  const wait = await findAgentWait(project, task, "worker");
  if (wait) return wait;
  return { action: `start the worker agent on attempt ${(await attemptsAtProblem(db, task.cluster_id)).length + 1}` };
}

async function runAttempt(context: Leased, bench: Workbench, task: Task): Promise<string> {
  const { store } = context;
  const target = await currentTarget(context);
  const workspace = await prepareWorkspace(context, bench, task, target);
  // What the set-up wrote is not the worker's doing, and stays out of the patch.
  const prepared = await bench.snapshot(workspace, target.commit);

  const earlier = await attemptsAtProblem(store.db, task.cluster_id);
  const last = earlier.at(-1);
  const feedback = await findForgeFeedback(store.db, earlier);
  // A patch that was proven and then sent back is worth building on; a refused one is not.
  const start = last?.proof?.verdict === "pass" ? last : feedback?.attempt;
  const carried =
    start?.task_id === task.task_id && (await carryOver(store.db, bench, workspace, start)) ? start : undefined;
  const lessons = await lessonsForTask(context, task, target.commit);
  const { run, attempt } = await store.transaction(async (tx) => ({
    run: await reserveRun(tx, context, task, "worker", lessons.given),
    attempt: await reserveAttempt(tx, context, task, {
      worker: `${AGENT_PREFIX}worker`,
      workspace: null,
      base: target.commit,
      lessons: lessons.given,
    }),
  }));

  context.progress({ message: `${task.task_id}  the worker agent is making attempt ${attempt.number}` });
  const briefing = await brief(context, "worker", task, target.commit, [
    rulesSection(context, target),
    lessonsSection(lessons),
    attemptsSection(attempt, earlier, carried, feedback !== undefined),
    feedbackSection(feedback),
    await caseSection(store.db, bench, attempt),
  ]);
  const { result, secrets } = await runAgent(context, task, { ...briefing, workspace, bench, run }, (agent, request) =>
    agent.work(request),
  );
  const wait = findPostponement(context, result);
  if (wait) {
    await store.transaction((tx) => returnAttempt(tx, context, attempt, wait.message));
    throw wait;
  }
  const report = result.stop === "answered" ? result.report : null;
  await store.transaction((tx) => updateAttempt(tx, attempt.attempt_id, { report }));
  if (report?.outcome !== "done") return endWithoutPatch(context, attempt, result, report);

  const left = await bench.snapshot(workspace, target.commit);
  const changed = (await bench.git.changes(prepared, left)).map(({ path }) => path);
  const tree = await bench.overlay(target.commit, left, changed);
  const refusal = await submitPatch(context, bench, task, attempt, { tree, report, secrets });
  return refusal
    ? store.transaction((tx) => failAttempt(tx, context, attempt, refusal))
    : `attempt ${attempt.number} offers a patch`;
}

/** It runs before the attempt is reserved, because a set-up that fails is not the worker's failure. */
async function prepareWorkspace(
  context: Leased,
  bench: Workbench,
  task: Task,
  { commit, policy }: Target,
): Promise<string> {
  const workspace = bench.path("workspace");
  await bench.clone(commit, workBranch(task), workspace);
  const sandbox = await context.sandbox();
  const setup = await runSetup(proofContext(context, task.task_id, { bench, policy, sandbox }), workspace, commit);
  if (!setup || setup.result === "pass") return workspace;
  throw blocked(
    "setup_failed",
    `\`${setup.command}\` fails at ${shortCommit(commit)}:\n${lastLines(setup.log, 15)}`,
    "Mend checks.setup in hearsay.yaml and commit it.",
  );
}

function endWithoutPatch(
  context: Leased,
  attempt: Attempt,
  result: AgentResult<WorkerReport>,
  report: WorkerReport | null,
): Promise<string> {
  return context.store.transaction((tx) => {
    if (result.stop !== "answered") return failAttempt(tx, context, attempt, result.reason);
    // Asking again would only press the worker to invent a fix.
    const what = report?.outcome === "cannot_reproduce" ? "could not reproduce the problem" : "gave up";
    return failAttempt(tx, context, attempt, `The worker ${what}. ${report?.summary}`.trim(), "triaged");
  });
}

function rulesSection({ config }: Project, { policy }: Target): Section {
  const data = {
    checks: policy.checks,
    protected_paths: policy.protectedPaths,
    most_changed_lines: config.budget.patch_lines,
  };
  return { heading: "The project's checks, and the paths that you may not change", text: asJson(data), data };
}

function attemptsSection(
  { number }: Attempt,
  earlier: readonly Attempt[],
  carried: Attempt | undefined,
  hasFeedback: boolean,
): Section {
  const previous_attempts = earlier.map((attempt) => ({
    number: attempt.number,
    hypothesis: attempt.report?.hypothesis ?? null,
    scope: attempt.files,
    verdict: attempt.proof?.verdict ?? null,
    failure: attempt.failure ?? "It passed the proof, but the problem came back to triage.",
  }));
  const start = carried
    ? `${carried === earlier.at(-1) ? "The last patch" : `The patch of attempt ${carried.number}`} is in your workspace, uncommitted.`
    : "Your workspace holds none of their changes.";
  const aim = hasFeedback ? "Make the requested changes, below." : "Test a new hypothesis against the same case.";
  return {
    heading: "Why earlier attempts failed",
    text: earlier.length > 0 ? `${start} ${aim}\n\n${asJson(previous_attempts)}` : "",
    data: { attempt: number, previous_attempts },
  };
}
