import { z } from "zod";
import type { LineComment, Pull, PullReview } from "../../../core/ports/forge.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

const User = z.object({ login: z.string() }).nullish();
const Comment = z.object({
  id: z.number(),
  user: User,
  resolver: User,
  body: z.string(),
  path: z.string(),
  /** Line numbers, in spite of their names: after the patch, and before it. The other one is 0. */
  position: z.int(),
  original_position: z.int(),
});

export async function listLineComments(
  api: RepositoryApi,
  pull: Pull,
  reviews: readonly PullReview[],
): Promise<LineComment[]> {
  const found: LineComment[] = [];
  for (const { id, by, head } of reviews) {
    const comments = await api.all(z.array(Comment), `/pulls/${pull.number}/reviews/${id}/comments`);
    for (const { user, resolver, body, path, position, original_position } of comments.sort((a, b) => a.id - b.id)) {
      // Anyone's reply is filed under the review that it answers.
      if (user?.login !== by || resolver) continue;
      found.push({
        review: id,
        message: body,
        file: path,
        line: position || original_position || undefined,
        isOnOldSide: original_position > 0 && position === 0,
        isOutdated: head !== pull.head,
      });
    }
  }
  return found;
}
