import { z } from "zod";
import { parseJson } from "../../../core/parse/json.ts";
import { request } from "../../../system/http.ts";
import { ignoreUnanswered } from "../../forges/issues.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

const History = z.object({ editedHistoryCountMap: z.record(z.string(), z.number()) });
const Feed = z.array(
  z.object({ comment_id: z.int(), content: z.string(), comment: z.object({ body: z.string() }).nullish() }),
);

/**
 * The API has no history of a comment. The web page's own address has, but takes no token. So for a private repository
 * the comment is compared with the activity feed, which keeps its first 200 characters as they were posted.
 */
export async function wasEdited(api: RepositoryApi, number: number, id: number): Promise<boolean> {
  const page = `${api.service.base.replace(/\/api\/v1$/, "")}/${api.repo}/issues/${number}`;
  const answer = await request(api.service, `${page}/content-history/overview`).catch(ignoreUnanswered);
  const history = History.safeParse(parseJson(answer?.text ?? "")).data;
  if (history) return String(id) in history.editedHistoryCountMap;

  const feed = await api.call(Feed, "/activities/feeds", { query: { limit: 50 } });
  const { content = "", comment } = feed.findLast(({ comment_id }) => comment_id === id) ?? {};
  const [, posted, cut] = /^\d+\|(.*?)(…|\.\.\.)?$/s.exec(content.trimEnd()) ?? [];
  if (posted === undefined || !comment) return false;
  const [before, now] = [posted.trim(), comment.body.trim()];
  return cut ? !now.startsWith(before) : now !== before;
}
