import { z } from "zod";
import type { LineComment, Pull, PullReview } from "../../../core/ports/forge.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

const Comment = z.object({
  pull_request_review_id: z.number().nullable(),
  user: z.object({ login: z.string() }).nullish(),
  body: z.string(),
  path: z.string(),
  /** Null once the line has changed, and for a comment on a whole file. */
  line: z.int().nullish(),
  original_line: z.int().nullish(),
  side: z.string().nullish(),
  subject_type: z.string().nullish(),
});

/** A review's own list gives places in the diff, so this reads the pull request's, which gives lines. */
export async function listLineComments(
  api: RepositoryApi,
  { number }: Pull,
  reviews: readonly PullReview[],
): Promise<LineComment[]> {
  return (await api.all(z.array(Comment), `/pulls/${number}/comments`)).flatMap((comment) => {
    const { pull_request_review_id, user, body, path, line, original_line, side, subject_type } = comment;
    const review = reviews.find(({ id, by }) => id === String(pull_request_review_id) && by === user?.login);
    if (!review) return [];
    const isOnLine = subject_type !== "file";
    return {
      review: review.id,
      message: body,
      file: path,
      line: (isOnLine && (line ?? original_line)) || undefined,
      isOnOldSide: side === "LEFT",
      isOutdated: isOnLine && !line,
    };
  });
}
