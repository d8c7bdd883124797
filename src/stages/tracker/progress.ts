import type { StatusLabel } from "../../core/config/tracker.ts";
import { type State, statesFrom, WORK_STATES } from "../../core/lifecycle.ts";
import type { IssueCloseReason } from "../../core/ports/tracker.ts";
import type { Move } from "../../core/records/cluster.ts";
import { mayBePerson } from "../../core/roles.ts";
import type { Sentence } from "../../domain/outward/status-wording.ts";
import { recipients, threadKey } from "../../domain/reports/threads.ts";
import { mention } from "./naming.ts";
import type { Issue, Problem } from "./problem.ts";

/** How far a problem has come, as one of its issues may be told. */
export interface Progress extends Sentence {
  label?: StatusLabel;
  /** Whether the issue should be open, or closed and why. Left out, it stays as it is. */
  state?: "open" | IssueCloseReason;
  /** It corrects a status comment, but is no reason to post one. */
  isQuiet?: true;
}

export const NOT_TRACKED: Progress = { name: "closed", isQuiet: true };

const AFTER_MERGE = statesFrom("release_ready", "notified");

export function progressOf(problem: Problem, issue: Issue, areRepliesOff: boolean): Progress {
  const { cluster, task, fix, moves } = problem;
  if (fix) {
    const isDone = fix.isVerified && (areRepliesOff || isReporterTold(problem, issue));
    const name = fix.isVerified ? "verified" : "attested";
    return { name, value: fix.release, label: "released", ...(isDone && { state: "completed" }) };
  }
  const closing = cluster.status === "closed" ? moves.at(-1) : undefined;
  // Hearsay closes a problem once all of its issues are closed, and the decision on it still stands.
  const isSetAside = closing?.actor === "hearsay" && (closing.from === "rejected" || closing.from === "deferred");
  const status: State = isSetAside ? closing.from : cluster.status;
  const version = task?.release ?? "";
  switch (status) {
    case "closed":
      return closing && mayBePerson(closing.actor) && closing.reason.startsWith("duplicate:")
        ? { name: "duplicate", label: "duplicate", state: "duplicate" }
        : NOT_TRACKED;
    case "rejected":
      return { name: status, label: status, state: isRejectedByPerson(problem, issue) ? "not_planned" : "open" };
    case "deferred":
    case "needs_evidence":
      return { name: status, label: status, state: "open" };
    case "released":
      return { name: status, value: version, label: status, state: "open" };
    case "rollback_required":
      return { name: "failed_in_release", value: version, label: "reopened", state: "open" };
    default:
      return { ...progressOfWork(problem, issue), state: "open" };
  }
}

function progressOfWork({ cluster, task, moves, ownPull, ownerWait, pulls }: Problem, issue: Issue): Progress {
  const openTask = task?.ended_at === null ? task : undefined;
  const own = ownPull && mention(issue, ownPull);
  if (openTask?.landed) {
    const label = "merged";
    return own && ownPull.isMerged ? { name: "merged_in_pull_request", value: own, label } : { name: "merged", label };
  }
  if (own) return { name: "in_pull_request", value: own, label: "in_review" };
  if (ownerWait) return { ...ownerWait, label: "in_progress" };
  const other = pulls.map((pull) => mention(issue, pull)).find(Boolean);
  if (other) return { name: "in_pull_request", value: other, label: "in_review" };
  if (!openTask) return progressInInbox(moves, task?.landed ? task.task_id : undefined);
  const name = cluster.status === "accepted" ? "accepted" : "in_progress";
  return { name, label: name };
}

/** Says what brought the problem back to the inbox, if it has been anywhere else. */
function progressInInbox(moves: Move[], landedTask: string | undefined): Progress {
  const entry = moves.findLast(({ from }) => !["triaged", "reopened", "escalated"].includes(from));
  if (!entry) return { name: "undecided", isQuiet: true };
  // Of the moves that reopen a problem, only the one after a revert has a commit as its evidence.
  const isReverted = entry.to === "triaged" || /^[\da-f]{40,}$/.test(entry.evidence[0] ?? "");
  if (entry.task_id === landedTask && AFTER_MERGE.includes(entry.from) && isReverted)
    return { name: "rolled_back", label: "reopened" };
  if (entry.to === "triaged" && WORK_STATES.includes(entry.from)) return { name: "unfixed", isQuiet: true };
  if (entry.to !== "reopened") return { name: "undecided", isQuiet: true };
  // Whoever reopened the issue itself needs no word of it.
  return { name: "reopened", label: "reopened", ...(entry.actor === "hearsay" && { isQuiet: true }) };
}

/** The id of the fix, or else of the decision, for which the problem's issues would be closed now. */
export function closingCause(problem: Problem | undefined): string | null {
  return problem?.fix?.task_id ?? problem?.decision?.decision_id ?? null;
}

/** An issue that joined afterwards was not part of what they decided. */
function isRejectedByPerson(problem: Problem, issue: Issue): boolean {
  return mayBePerson(problem.decision?.decided_by ?? "hearsay") && wasDecidedOn(problem, issue);
}

/** Whether the latest decision rested on this issue, or on the chat that Hearsay opened it for. */
export function wasDecidedOn({ decision }: Problem, { signal_id, record }: Issue): boolean {
  return record.opened_for !== null || !!decision?.assessment.statements.some((one) => one.signal_id === signal_id);
}

/** Staff get no reply, so their issue waits for none. One that Hearsay opened waits for all of them. */
function isReporterTold({ signals, replies }: Problem, issue: Issue): boolean {
  const threads = new Map(signals.map((signal) => [signal.signal_id, threadKey(signal)]));
  const told = new Set(replies.flatMap(({ status, signal_id }) => (status === "sent" ? threads.get(signal_id) : [])));
  return recipients(signals)
    .map(threadKey)
    .every((thread) => told.has(thread) || (thread !== threadKey(issue) && !issue.record.opened_for));
}
