import { HearsayError } from "../../../core/errors.ts";
import type { State } from "../../../core/lifecycle.ts";
import type { Cluster } from "../../../core/records/cluster.ts";
import type { Task } from "../../../core/records/task.ts";

/** Why a command did nothing. The message is posted on the forge, so it holds only Hearsay's own words. */
export class Refusal extends Error {}

/** A command that is written wrongly. Its answer adds the usage, and says nothing about the problem. */
export class Mistake extends Refusal {}

/** It holds only if all of the repository's issues could be collected. */
export class UnknownIssue extends Refusal {}

/** It names no reason, since that may be a report which its readers must not know of. */
export const NEEDS_OWNER =
  "Only an owner may do that here: someone whose login is under `owners` in hearsay.yaml or, if that lists nobody, an admin of the repository.";

const UNDECIDED = "The problem waits for a decision. To accept it, comment `/hearsay accept` and an acceptance case.";
const AT_WORK = "The problem is accepted, and its fix is being made.";
const FIXED = "The fix is released. If the problem is back, comment `/hearsay reopen`.";

const STATES: Partial<Record<State, string>> = {
  needs_evidence: `The reporter was asked for details. ${UNDECIDED}`,
  deferred: "The problem is deferred. To accept it, comment `/hearsay accept` and an acceptance case.",
  rejected: "The problem is rejected. To accept it after all, comment `/hearsay accept` and an acceptance case.",
  accepted: "The problem is accepted already, and has no patch yet.",
  claimed: AT_WORK,
  implementing: AT_WORK,
  review_pending: "The fix is proven, and waits for an approving review.",
  release_ready: "The fix is approved, and not yet merged.",
  released: "The fix is released, and not yet verified there.",
  rollback_required: "The fix fails in its release. To revert it, comment `/hearsay rollback`.",
  verified: FIXED,
  notification_pending: FIXED,
  notification_failed: FIXED,
  notified: FIXED,
  closed: "The problem is closed. To bring it back, comment `/hearsay reopen`.",
};

/** Where the problem stands, as the reason why a command does not fit. */
export function explainWrongState({ status }: Pick<Cluster, "status">, task?: Task): string {
  if (status === "release_ready" && task?.landed) return "The fix is merged, and waits for a release.";
  return STATES[status] ?? UNDECIDED;
}

const switchedOff = (name: string): string => `The project has switched that off, with \`autonomy.${name}\`.`;

/** An operation's own message is for a terminal, and may name any record. */
const BY_CODE: Record<string, string> = {
  not_delegated: NEEDS_OWNER,
  daily_limit: "The project limits the decisions of a day, and today's are used. An owner can still decide.",
  open_tasks: "A fix is under way for each of the two. Comment `/hearsay cancel` on one of them first.",
  paused: "Hearsay is paused for that. Ask again once an owner has resumed it.",
  work_off: switchedOff("work"),
  publish_off: switchedOff("publish"),
  merge_off: switchedOff("merge"),
  no_forge: "The project opens no pull requests, since it has set up no forge.",
  no_patch: "There is no patch yet.",
  changes_requested: "A review has sent the latest patch back. It takes a new one: comment `/hearsay fix`.",
  approval_void: "The approval no longer holds, so the patch needs a new review.",
  foreign_push: "Someone else has pushed to the pull request's branch. Undo that push, or comment `/hearsay cancel`.",
  trial_merge_blocked: "The checks could not be run on the patch as merged with the target branch.",
  revert_conflict: "Later changes are in the way, so the fix has to be reverted by hand.",
  range_rollback: "The fix is several commits, which have to be reverted by hand.",
  already_released: "That version is released already.",
  issue_locked: "The issue is locked.",
};

/** Why it was refused, in words for the forge. Undefined for a fault that may pass, such as an outage. */
export function explainRefusal(error: unknown): string | undefined {
  if (error instanceof Refusal) return error.message;
  if (!(error instanceof HearsayError)) return undefined;
  // `task merge` turns every error into a refusal.
  if (error.cause instanceof HearsayError && error.cause.code === error.code) return explainRefusal(error.cause);
  if (error.kind === "forbidden") return NEEDS_OWNER;
  const known = BY_CODE[error.code];
  if (known || error.kind === "blocked" || error.kind === "broken" || error.code.startsWith("lease_")) return known;
  return error.kind === "invalid"
    ? "It is too long, or not in a form that Hearsay can use."
    : "Where the problem stands now, that is not possible.";
}
