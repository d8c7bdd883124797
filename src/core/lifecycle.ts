import { type HearsayError, refused } from "./errors.ts";
import { listOf } from "./text.ts";

export const STATES = [
  "observed",
  "classified",
  "clustered",
  "triaged",
  "needs_evidence",
  "deferred",
  "rejected",
  "escalated",
  "accepted",
  "claimed",
  "implementing",
  "review_pending",
  "release_ready",
  "released",
  "rollback_required",
  "verified",
  "notification_pending",
  "notification_failed",
  "notified",
  "reopened",
  "closed",
] as const;
export type State = (typeof STATES)[number];

/** The states from `first` to `last`, in the order above. */
export function statesFrom(first: State, last: State): State[] {
  return STATES.slice(STATES.indexOf(first), STATES.indexOf(last) + 1);
}

/** Where a problem waits for a decision. */
export const INBOX_STATES: readonly State[] = ["clustered", "triaged", "reopened", "rollback_required"];
/** Where a decision has set a problem aside; a new one may bring it back. */
export const SET_ASIDE_STATES: readonly State[] = statesFrom("needs_evidence", "escalated");
/** Where a task is on its way to the target branch. */
export const WORK_STATES: readonly State[] = statesFrom("accepted", "release_ready");
/** Entering one of these ends the problem's open task. */
export const TASK_ENDING_STATES: readonly State[] = ["triaged", "reopened", "closed"];

export interface Transition {
  from: readonly State[];
  to: State;
  when: string;
}

export const MAIN_PATH: readonly Transition[] = [
  { from: ["observed"], to: "classified", when: "screened" },
  { from: ["classified"], to: "clustered", when: "grouped" },
  { from: ["clustered", "rollback_required", "reopened"], to: "triaged", when: "a triager looks at it" },
  { from: ["triaged"], to: "needs_evidence", when: "investigate" },
  { from: ["triaged"], to: "deferred", when: "defer" },
  { from: ["triaged"], to: "rejected", when: "reject" },
  { from: ["triaged"], to: "escalated", when: "escalate" },
  { from: ["triaged"], to: "accepted", when: "accept" },
  { from: ["accepted"], to: "claimed", when: "a worker takes the lease" },
  { from: ["claimed"], to: "implementing", when: "its workspace is ready" },
  { from: ["implementing"], to: "review_pending", when: "proven" },
  { from: ["review_pending"], to: "implementing", when: "changes requested" },
  { from: ["review_pending"], to: "release_ready", when: "approved" },
  { from: ["release_ready"], to: "released", when: "a release has it" },
  { from: ["released"], to: "verified", when: "it works in the release" },
  { from: ["released"], to: "rollback_required", when: "it fails in the release" },
  { from: ["verified"], to: "reopened", when: "it is back" },
  { from: ["verified"], to: "closed", when: "nobody to tell" },
  { from: ["verified"], to: "notification_pending", when: "replies drafted" },
  { from: ["notification_pending"], to: "notified", when: "replies sent" },
  { from: ["notification_pending"], to: "notification_failed", when: "a reply failed" },
  { from: ["notification_failed"], to: "notification_pending", when: "retried" },
];

/** The moves that real projects need beside the main path. */
export const EXITS: readonly Transition[] = [
  { from: SET_ASIDE_STATES, to: "triaged", when: "evidence arrives, the review trigger fires, or the owner answers" },
  { from: ["claimed", "implementing"], to: "accepted", when: "the lease ends" },
  {
    from: [...WORK_STATES, "released"],
    to: "triaged",
    when: "cannot reproduce, budget spent, cancelled before the merge, or reverted or dropped after it",
  },
  {
    from: statesFrom("released", "notification_failed"),
    to: "release_ready",
    when: "the tag of its release is deleted or moved",
  },
  { from: ["release_ready"], to: "review_pending", when: "not yet merged, and the approval no longer holds" },
  { from: statesFrom("clustered", "review_pending"), to: "release_ready", when: "a person's merged fix is linked" },
  { from: ["released"], to: "notification_pending", when: "an owner attests a fix that no test can show" },
  {
    from: ["notification_pending", "notification_failed", "notified", "closed"],
    to: "reopened",
    when: "a person agrees that it is back, it is reopened at the source, or its fix is reverted",
  },
  {
    from: STATES.filter((state) => state !== "closed"),
    to: "closed",
    when: "replies are settled, or it is closed with a reason",
  },
];

/** The one table of legal moves. The store refuses any other, and the diagram in the docs is drawn from it. */
const TRANSITIONS: readonly Transition[] = [...MAIN_PATH, ...EXITS];

export function movesFrom(state: State): State[] {
  return [...new Set(TRANSITIONS.filter(({ from }) => from.includes(state)).map(({ to }) => to))];
}

export function canMove(from: State, to: State): boolean {
  return movesFrom(from).includes(to);
}

/** `illegalMove("t-1", "accepted", "be merged")` names the state and the moves that it allows. */
export function illegalMove(subject: string, state: State, wanted: string, hint?: string): HearsayError {
  return refused(
    "illegal_move",
    `${subject} is ${state}, so it cannot ${wanted}. From ${state} it can move to ${listOf(movesFrom(state), "or")}.`,
    hint ?? "`hearsay status` shows what it is waiting for.",
  );
}
