import { z } from "zod";
import type { Pull, PullReview } from "../../core/ports/forge.ts";
import type { RepositoryApi } from "./repository-api.ts";

/** GitHub's words and Gitea's. A draft and a request for a review have none here, since nobody has said anything. */
const VERDICTS: Record<string, PullReview["verdict"]> = {
  APPROVED: "approve",
  CHANGES_REQUESTED: "request_changes",
  REQUEST_CHANGES: "request_changes",
  COMMENTED: "comment",
  COMMENT: "comment",
  DISMISSED: "unknown",
};

const RemoteReview = z.object({
  id: z.number().optional(),
  user: z.object({ login: z.string(), email: z.string().nullish() }).nullish(),
  state: z.string(),
  body: z.string().nullish(),
  commit_id: z.string().nullish(),
  submitted_at: z.string().nullish(),
  dismissed: z.boolean().optional(),
  stale: z.boolean().optional(),
});

/** A verdict lasts until its author gives another or it is dismissed. A comment or a new push does not end it. */
export async function listReviews(api: RepositoryApi, { number }: Pick<Pull, "number">): Promise<PullReview[]> {
  const reviews: PullReview[] = [];
  const latest = new Map<string, PullReview>();
  for (const [index, remote] of (await api.all(z.array(RemoteReview), `/pulls/${number}/reviews`)).entries()) {
    const verdict = VERDICTS[remote.state];
    if (!verdict) continue;
    const review: PullReview = {
      id: String(remote.id ?? index),
      by: remote.user?.login ?? "ghost",
      email: remote.user?.email || undefined,
      verdict,
      isCurrent: verdict !== "comment" && verdict !== "unknown" && !remote.dismissed,
      head: (!remote.stale && remote.commit_id) || undefined,
      text: remote.body ?? "",
      submitted_at: remote.submitted_at ?? undefined,
    };
    reviews.push(review);
    if (verdict === "comment") continue;
    const earlier = latest.get(review.by);
    if (earlier) earlier.isCurrent = false;
    latest.set(review.by, review);
  }
  return reviews;
}

/** The requests for changes that still hold: at most one for each reviewer. */
export function listChangeRequests(reviews: readonly PullReview[]): PullReview[] {
  return reviews.filter(({ verdict, isCurrent }) => isCurrent && verdict === "request_changes");
}
