import type { State } from "../../../../src/core/lifecycle.ts";
import { count } from "../../../../src/core/text.ts";
import { statusName } from "../../ui/badge.tsx";
import type { Problem } from "./problem.ts";

/** Something that was done to a problem, worded to follow the actor's name. */
export interface HistoryEvent {
  actor: string;
  what: string;
  reason: string;
  at: string;
}

const DECIDED: Partial<Record<State, string>> = {
  accepted: "accepted it",
  needs_evidence: "asked for evidence",
  deferred: "deferred it",
  rejected: "rejected it",
  escalated: "escalated it",
};
const MOVED: Partial<Record<State, string>> = {
  classified: "screened it",
  clustered: "put it in the inbox",
  triaged: "returned it to the inbox",
  claimed: "claimed its task",
  implementing: "started an attempt",
  review_pending: "sent the fix to review",
  release_ready: "cleared the fix for release",
  released: "found the fix in a release",
  verified: "verified the fix",
  notification_pending: "drafted replies",
  notified: "sent the replies",
  reopened: "reopened it",
  closed: "closed it",
};

/** Leaves out the move to `triaged` that a decision makes in the same instant as its own move. */
export function describeMoves(moves: Problem["history"]): HistoryEvent[] {
  return moves
    .filter(({ to, at }, place) => to !== "triaged" || moves[place + 1]?.at !== at)
    .map((move) => ({
      ...move,
      what: (move.from === "triaged" && DECIDED[move.to]) || (MOVED[move.to] ?? `moved it to “${statusName(move.to)}”`),
    }));
}

function describeRegrouping({ action, undoes, evidence, ...rest }: Problem["regroupings"][number]): HistoryEvent {
  const reports = count(evidence.length, "report");
  if (undoes) return { ...rest, what: action === "merge" ? "undid a split" : "undid a merge" };
  return { ...rest, what: action === "merge" ? `merged in a problem with ${reports}` : `split off ${reports}` };
}

/** Moves, merges and splits, the latest first. */
export function buildTimeline({ history, regroupings }: Problem): HistoryEvent[] {
  return [...describeMoves(history), ...regroupings.map(describeRegrouping)]
    .sort((a, b) => a.at.localeCompare(b.at))
    .reverse();
}
