import type { State } from "../../../../src/core/lifecycle.ts";
import { count } from "../../../../src/core/text.ts";
import { statusName } from "../../ui/badge.tsx";
import type { Problem } from "./problem.ts";

/** Something that was done to a problem, worded to follow the actor's name. */
export interface Deed {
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

/** A decision passes through `triaged` in the same instant, which is no news of its own. */
export function deedsOf(moves: Problem["history"]): Deed[] {
  return moves
    .filter(({ to, at }, place) => to !== "triaged" || moves[place + 1]?.at !== at)
    .map((move) => ({
      ...move,
      what: (move.from === "triaged" && DECIDED[move.to]) || (MOVED[move.to] ?? `moved it to “${statusName(move.to)}”`),
    }));
}

function regroupingDeed({ action, undoes, evidence, ...rest }: Problem["regroupings"][number]): Deed {
  const reports = count(evidence.length, "report");
  if (undoes) return { ...rest, what: action === "merge" ? "undid a split" : "undid a merge" };
  return { ...rest, what: action === "merge" ? `merged in a problem with ${reports}` : `split off ${reports}` };
}

/** Moves, merges and splits, the latest first. */
export function timelineOf({ history, regroupings }: Problem): Deed[] {
  return [...deedsOf(history), ...regroupings.map(regroupingDeed)].sort((a, b) => a.at.localeCompare(b.at)).reverse();
}
