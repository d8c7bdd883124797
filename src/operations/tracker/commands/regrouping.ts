import { canMove } from "../../../core/lifecycle.ts";
import type { Cluster } from "../../../core/records/cluster.ts";
import { type IssueKey, isOwnClosing } from "../../../core/records/tracked-issue.ts";
import { findRecurrences } from "../../../domain/problems/recurrences.ts";
import { REOPENED_TO_TRIAGE } from "../../../stages/grouping/close-and-reopen.ts";
import { listToSeparate } from "../../../stages/grouping/confirmed-duplicates.ts";
import { fullText, parseIssueNumber } from "../../../stages/tracker/commands/parse.ts";
import { explainWrongState, Mistake, Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { subjectOfIssue } from "../../../stages/tracker/commands/subject.ts";
import { getTask } from "../../../store/tasks.ts";
import { getTrackedIssue, updateTrackedIssue, wasClosedByHearsay } from "../../../store/tracker-issues.ts";
import { catchUp } from "../catch-up.ts";
import { markDuplicate } from "../duplicates.ts";
import type { Call, Command } from "./command.ts";
import { requireIssue, takeUp } from "./problem.ts";

function commentedIssue({ tracker, comment }: Call): IssueKey {
  return { source: tracker.source, source_scope: tracker.scope, number: comment.number };
}

export const duplicate: Command = {
  takes: "#NUMBER",
  does: "merges this issue's problem into that issue's, and closes this one",
  example: "/hearsay duplicate #12",
  permission: "group",
  async run(call) {
    requireIssue(call);
    const { number, url } = call.comment;
    const original = parseIssueNumber(call.words, call.tracker.scope, url);
    if (original === undefined) throw new Mistake("It needs the number or the link of an issue in this repository.");
    if (original === number) throw new Mistake("An issue cannot be a duplicate of itself.");
    await markDuplicate(call, commentedIssue(call), original);
  },
};

export const reopen: Command = {
  takes: "[REASON]",
  does: "brings back a problem that is closed, rejected or deferred, or takes back `duplicate`",
  permission: "decide",
  async run(call) {
    requireIssue(call);
    const { project, tracker, comment, subject } = call;
    const reason = fullText(call) || `Reopened in a comment on ${tracker.scope}#${comment.number}.`;
    const wasDuplicate = await separateDuplicate(call, reason);
    const problem = await takeUp(call, await subjectOfIssue(project.store.db, commentedIssue(call)));
    const cluster_id = await findToReopen(call, problem);
    if (cluster_id) await call.perform("cluster reopen", { cluster_id, reason });

    if ((await tracker.readIssue(comment.number))?.state === "closed") {
      // With its problem back too, this is Hearsay's own reopening, and the next fix may close the issue again.
      if ((cluster_id || wasDuplicate) && (await wasClosedByHearsay(project.store.db, commentedIssue(call))))
        await project.store.transaction((tx) => updateTrackedIssue(tx, commentedIssue(call), { closure: "reopening" }));
      await tracker.reopenIssue(comment.number);
      await catchUp(project, tracker);
      return;
    }
    if (cluster_id || wasDuplicate || call.isRetry || !subject.problem) return;
    const task = problem.task_id ? await getTask(project.store.db, problem.task_id) : undefined;
    throw new Refusal(`There is nothing to reopen. ${explainWrongState(problem, task)}`);
  },
};

/** Reopens an issue that a person closed before the comment, unless as a duplicate. */
export async function takeBackClose(call: Call): Promise<void> {
  const { project, tracker, comment, subject } = call;
  if (subject.report?.source_state !== "closed") return;
  const record = await getTrackedIssue(project.store.db, commentedIssue(call));
  // The status update takes back a close of Hearsay's.
  if (isOwnClosing(record) || record.duplicate_of !== null) return;
  const { closed } = (await tracker.readIssue(comment.number)) ?? {};
  if (!closed || closed.as === "duplicate" || Date.parse(closed.at ?? "") > Date.parse(comment.created_at)) return;
  await tracker.reopenIssue(comment.number);
  await catchUp(project, tracker);
}

/** Says whether a person had called the issue a duplicate. */
async function separateDuplicate(call: Call, reason: string): Promise<boolean> {
  const { store } = call.project;
  const { report, problem } = call.subject;
  if (!report || !problem || (await getTrackedIssue(store.db, commentedIssue(call))).duplicate_of === null)
    return false;
  const signal_ids = await listToSeparate(store.db, report);
  if (signal_ids.length > 0)
    await call.perform("cluster split", { cluster_id: problem.cluster_id, signal_ids, reason });
  await store.transaction((tx) => updateTrackedIssue(tx, commentedIssue(call), { duplicate_of: null }));
  return true;
}

/** On a new report that a fixed problem is back, it is the fixed one that reopens. */
async function findToReopen({ project }: Call, { cluster_id, status }: Cluster): Promise<string | undefined> {
  if (canMove(status, "reopened") || REOPENED_TO_TRIAGE.includes(status)) return cluster_id;
  const [recurrence] = await findRecurrences(project.store.db, cluster_id);
  return recurrence?.proposesReopening ? recurrence.fix.cluster_id : undefined;
}
