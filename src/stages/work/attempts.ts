import type { Attempt, Task, WorkerReport } from "../../core/records/task.ts";
import type { GitIdentity } from "../../core/roles.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { addAttempt, deleteAttempt, latestAttempt, patchOf, savePatch, updateAttempt } from "../../store/attempts.ts";
import type { Db } from "../../store/schema.ts";
import { getTask } from "../../store/tasks.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { redact } from "../../system/redaction/index.ts";
import { writeCommitMessage } from "./commit-message.ts";
import { findSizeFault, readEdits } from "./guards.ts";

export function workBranch({ task_id }: Task): string {
  return `hearsay/${task_id}`;
}

/** Records an attempt before any work is done on it, so that one which crashes still counts. */
export async function reserveAttempt(
  tx: Db,
  context: Leased,
  task: Task,
  start: Pick<Attempt, "worker" | "workspace" | "from_diff" | "base" | "lessons">,
): Promise<Attempt> {
  const attempt = await addAttempt(tx, task, {
    ...start,
    lease_token: context.lease.token,
    status: "running",
    files: [],
    started_at: context.store.now(),
  });
  if (task.status === "accepted") {
    const grounds = { actor: start.worker, evidence: [attempt.attempt_id] };
    await moveTask(tx, context, task, "claimed", { ...grounds, reason: `Attempt ${attempt.number} is reserved.` });
    await moveTask(tx, context, task, "implementing", { ...grounds, reason: "Its workspace is ready." });
  }
  return attempt;
}

/** Takes back an attempt whose agent never got to work, so that it does not count. */
export async function returnAttempt(
  tx: Db,
  context: Leased,
  { attempt_id, task_id }: Attempt,
  reason: string,
): Promise<void> {
  await deleteAttempt(tx, attempt_id);
  await moveTask(tx, context, await getTask(tx, task_id), "accepted", { reason });
}

/** Loads an earlier attempt's patch and makes its changes in `workspace`, if they still fit. */
export async function carryOver(
  db: Db,
  bench: Workbench,
  workspace: string,
  { attempt_id, base, head }: Attempt,
): Promise<boolean> {
  if (!head) return false;
  await bench.load(await patchOf(db, attempt_id));
  return bench.apply(workspace, base, head);
}

export interface Submission {
  /** The files as the worker left them. */
  tree: string;
  report: WorkerReport;
  author?: GitIdentity;
  /** The message of a commit that a person made in their workspace. */
  ownMessage?: string;
  /** It was sent as a diff, and not taken from a workspace. */
  isDiff?: boolean;
  /** The keys that the worker held. */
  secrets?: readonly string[];
}

/** Makes the commit and stores it, ready for the proof. Returns the reason if the patch cannot even be stored. */
export async function submitPatch(
  context: Leased,
  bench: Workbench,
  task: Task,
  attempt: Attempt,
  submission: Submission,
): Promise<string | undefined> {
  const { tree, author, ownMessage, isDiff, secrets = [] } = submission;
  const files = (await bench.git.changes(attempt.base, tree)).map(({ path }) => path);
  if (files.length === 0) return "The worker changed no file.";
  const tooLarge = await findSizeFault(bench.git, attempt.base, tree);
  if (tooLarge) return tooLarge;
  const edits = secrets.length > 0 ? await readEdits(bench.git, attempt.base, tree) : [];
  const holdsSecret = edits.some(({ path, added }) => secrets.some((secret) => `${path}\n${added}`.includes(secret)));
  if (holdsSecret) return "The patch holds the agent's own key or login, so it was not stored (secret_in_patch).";

  const report = await redactReport(submission.report);
  const message = await writeCommitMessage(context, task, attempt, { git: bench.git, tree, report, files, ownMessage });
  const head = await bench.commit({ tree, parents: [attempt.base], message, author });
  const bundle = await bench.bundle(attempt.base, head);
  await context.store.transaction(async (tx) => {
    await savePatch(tx, attempt.attempt_id, bundle);
    const from_diff = isDiff || attempt.from_diff;
    await updateAttempt(tx, attempt.attempt_id, { status: "submitted", head, report, files, from_diff });
  });
  return undefined;
}

async function redactReport({
  outcome,
  hypothesis,
  subject,
  summary,
  risks,
  recommendation,
}: WorkerReport): Promise<WorkerReport> {
  return {
    outcome,
    hypothesis: await redact(hypothesis),
    ...(subject && { subject: await redact(subject) }),
    summary: await redact(summary),
    risks: await Promise.all(risks.map((risk) => redact(risk))),
    recommendation: recommendation && (await redact(recommendation)),
  };
}

export const LEASE_ENDED = "Its lease ended before it offered a patch.";

/** An attempt that is still `running` when this step gets the lease has lost its worker. */
export const expireStep: Step = taskStep({
  name: "expire",
  role: "worker",
  permission: "work",
  states: ["claimed", "implementing"],
  async assess({ store }, { task_id }) {
    const attempt = await latestAttempt(store.db, task_id);
    return attempt?.status === "running"
      ? { action: `end attempt ${attempt.number}, whose lease has ended` }
      : undefined;
  },
  run: (context, { task_id }) =>
    context.store.transaction(async (tx) => {
      const attempt = await latestAttempt(tx, task_id);
      return attempt ? failAttempt(tx, context, attempt, LEASE_ENDED, "accepted") : "no attempt to end";
    }),
});
