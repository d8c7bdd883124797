import type { PullReview } from "../../../core/ports/forge.ts";
import type { Judged } from "../../../core/records/pull-request.ts";
import { forgeActorId, isProgram } from "../../../core/roles.ts";
import { mayWrite, type ReviewSync } from "./review-sync.ts";

export function reviewKey({ id }: PullReview): string {
  return `review-${id}`;
}

/**
 * The reviews by people who may write, other than the account that opened the pull request, which is Hearsay's. The
 * forge is asked once for each review. With `recheck`, it is asked again about those who approved.
 */
export async function keepWriters(
  sync: ReviewSync,
  reviews: readonly PullReview[],
  recheck = false,
): Promise<PullReview[]> {
  const { handled } = sync;
  for (const review of reviews) {
    const key = reviewKey(review);
    if (!handled[key] || (recheck && review.verdict === "approve" && handled[key] === "writer"))
      handled[key] = await judge(sync, review);
  }
  return reviews.filter((review) => handled[reviewKey(review)] !== "ignored");
}

async function judge(sync: ReviewSync, review: PullReview): Promise<Judged> {
  const isOwn = review.by.toLowerCase() === sync.pull.author.toLowerCase();
  if (isOwn || !(await mayWrite(sync, review.by))) return "ignored";
  return review.verdict === "approve" && (await hasWorkedOnPatch(sync, review)) ? "author" : "writer";
}

/** Hearsay knows a person who offers a patch by their git address, and the forge knows them by their login. */
async function hasWorkedOnPatch(sync: ReviewSync, { by, email }: PullReview): Promise<boolean> {
  const login = by.toLowerCase();
  for (const { worker, head } of sync.attempts) {
    if (!head || isProgram(worker)) continue;
    // GitHub's private addresses are ID+LOGIN@users.noreply.github.com.
    const mailbox = worker.replace(/^\d+\+|@.*$/g, "");
    if (mailbox === login || worker === email?.toLowerCase() || worker === forgeActorId(sync.forge.kind, by))
      return true;
    if ((await sync.forge.authorOf(head))?.toLowerCase() === login) return true;
  }
  return false;
}
