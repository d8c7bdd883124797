import type { PullReview } from "../../../core/ports/forge.ts";
import type { Judged } from "../../../core/records/pull-request.ts";
import { isProgram } from "../../../core/roles.ts";
import { actorId, mayWrite, type Reading } from "./reading.ts";

export function reviewKey({ id }: PullReview): string {
  return `review-${id}`;
}

/**
 * The reviews by people who may write, other than the account that opened the pull request, which is Hearsay's. The
 * forge is asked once for each review. With `recheck`, it is asked again about those who approved.
 */
export async function keepWriters(
  reading: Reading,
  reviews: readonly PullReview[],
  recheck = false,
): Promise<PullReview[]> {
  const { judged } = reading;
  for (const review of reviews) {
    const key = reviewKey(review);
    if (!judged[key] || (recheck && review.verdict === "approve" && judged[key] === "writer"))
      judged[key] = await judge(reading, review);
  }
  return reviews.filter((review) => judged[reviewKey(review)] !== "ignored");
}

async function judge(reading: Reading, review: PullReview): Promise<Judged> {
  const isOwn = review.by.toLowerCase() === reading.pull.author.toLowerCase();
  if (isOwn || !(await mayWrite(reading, review.by))) return "ignored";
  return review.verdict === "approve" && (await hasWorkedOnPatch(reading, review)) ? "author" : "writer";
}

/** Hearsay knows a person who offers a patch by their git address, and the forge knows them by their login. */
async function hasWorkedOnPatch(reading: Reading, { by, email }: PullReview): Promise<boolean> {
  const login = by.toLowerCase();
  for (const { worker, head } of reading.attempts) {
    if (!head || isProgram(worker)) continue;
    // GitHub's private addresses are ID+LOGIN@users.noreply.github.com.
    const mailbox = worker.replace(/^\d+\+|@.*$/g, "");
    if (mailbox === login || worker === email?.toLowerCase() || worker === actorId(reading, by)) return true;
    if ((await reading.forge.authorOf(head))?.toLowerCase() === login) return true;
  }
  return false;
}
