import { codeOf } from "../../core/errors.ts";
import { mayRun, proofStage } from "../../core/records/contribution.ts";
import { type Act, autoApprover, isSwitchedOff, waitAtDoor } from "../../domain/outward/door.ts";
import { keepComment } from "../../domain/outward/kept-comments.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import {
  isHeadOfOtherWork,
  type ListedContribution,
  proofOfContribution,
  updateContribution,
} from "../../store/contributions.ts";
import { findKeptComment } from "../../store/kept-comments.ts";
import { isUnread } from "./examine.ts";
import { isRelevant, wantsProof } from "./followed.ts";
import { openForgeRepository } from "./forge.ts";
import { lacksSandbox } from "./prove.ts";
import { type ContributionNeed, contributionStep } from "./step.ts";
import { commentFor, EDIT_ONLY_STAGES, type ShownStage, statusFor } from "./words.ts";

const COMMENT_KEY = "proof";

/** Keeps a pull request's one comment, and its head's one status, up to date. */
export const showContributionStep: Step = contributionStep({
  name: "show_pull",
  role: "releaser",
  permission: "release",
  assess,
  run: show,
});

/** Neither write is a push, so `tracker: auto` allows them as well as `publish: auto` does. */
function actFor({ config }: Project): Act {
  return !autoApprover(config, "publish") && autoApprover(config, "track") ? "track" : "publish";
}

/** To comment is to say that Hearsay knows the issue, which a stranger must not learn of a hidden one. */
function mayBeShown({ issues, source_scope }: ListedContribution): boolean {
  return (
    issues.every(({ critical }) => critical !== "security") &&
    issues.some(({ issue_scope, visibility }) => issue_scope === source_scope || visibility === "public")
  );
}

/** Undefined while it is about to change. */
function findStage(project: Project, contribution: ListedContribution): ShownStage | undefined {
  const { state, merge, link_tried, verdict } = contribution;
  if (!isRelevant(project, contribution) || !mayBeShown(contribution)) return "ignored";
  if (state === "merged") return merge?.isLinked ? "linked" : link_tried ? "merged" : undefined;
  if (state === "closed") return state;
  if (!wantsProof(project, contribution)) return verdict ?? "draft";
  const stage = proofStage(contribution);
  if (stage === "unread" || isUnread(contribution)) return undefined;
  return lacksSandbox(project, contribution) ? "no_sandbox" : stage;
}

function describeShown({ head, proven_at }: ListedContribution, stage: ShownStage): string {
  return stage === "ignored" ? stage : [stage, head, proven_at ?? ""].join(" ");
}

/** A locked pull request gets only its status. Unlocking it changes its time, and then the comment is tried again. */
function describeLocked(contribution: ListedContribution, stage: ShownStage): string {
  return `${describeShown(contribution, stage)} locked ${contribution.updated_at}`;
}

async function assess(project: Project, contribution: ListedContribution): Promise<ContributionNeed> {
  const { source, source_scope: scope, number, head, shown, asked_by } = contribution;
  const stage = findStage(project, contribution);
  if (!stage || isSwitchedOff(project.config, "publish")) return undefined;
  if (shown === describeShown(contribution, stage) || shown === describeLocked(contribution, stage)) return undefined;
  const hasComment = await findKeptComment(project.store.db, { source, scope, number, key: COMMENT_KEY });
  if (!hasComment && EDIT_ONLY_STAGES.some((each) => each === stage)) return undefined;
  const ask = {
    kind: "follow_up",
    on: "a maintainer",
    why: `pull request ${number} gets no status or comment unasked, until autonomy.publish is auto`,
    operation: "contribution prove",
    input: { pull: number, head },
  } as const;
  const wait =
    (await waitAtDoor(project, actFor(project), hasComment || asked_by ? {} : { ask })) ??
    (await waitAtDoor(project, "publish"));
  // The wait for a go-ahead names the same command.
  if (wait === ask && stage === "needs_go_ahead") return undefined;
  return wait ?? { action: `update its comment and status: ${describeShown(contribution, stage).trim()}` };
}

async function show(context: Leased, contribution: ListedContribution): Promise<string> {
  const { store } = context;
  const { number, head } = contribution;
  const stage = findStage(context, contribution);
  if (!stage) return "";
  const { forge, tracker } = openForgeRepository(context, actFor(context));
  const takesCommands = !isSwitchedOff(context.config, "track");
  const facts = { stage, head, takesCommands, proof: await proofOfContribution(store.db, contribution) };
  const comment = await keepComment(context, tracker, { number, key: COMMENT_KEY, body: commentFor(facts) }).catch(
    ignoreLock,
  );
  const status = statusFor(facts);
  // A status belongs to a commit, and anyone can open a second pull request with the same one.
  const isAnothers = !mayRun(contribution) && (await isHeadOfOtherWork(store.db, contribution));
  if (status && !isAnothers) await forge.contributions.setStatus(head, { ...status, target_url: comment?.url });
  await store.transaction((tx) =>
    updateContribution(tx, contribution, {
      shown: (comment ? describeShown : describeLocked)(contribution, stage),
      // The comment has changed its time. Its reviews are read again now, so that the next run finds nothing new.
      ...(comment && stage === "needs_go_ahead" && { examined_at: null }),
    }),
  );
  return comment ? `its comment is ${comment.outcome}: ${comment.url}` : "it takes no comment";
}

function ignoreLock(error: unknown): undefined {
  if (codeOf(error) !== "issue_locked" && codeOf(error) !== "issue_gone") throw error;
}
