import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import type { Git } from "../../system/git/git.ts";

/** What stays of a finding in git when its commit is rebased or amended. */
function likenessOf({ pattern, summary, files }: LinkedFinding): string {
  return JSON.stringify([pattern, summary.replace(/\b[\da-f]{8}\b/g, ""), files]);
}

/** The ids of those `met` that are `stored` already, under a commit which has left the history of `head`. */
export async function rewrittenAmong(
  git: Git,
  met: readonly LinkedFinding[],
  stored: readonly LinkedFinding[],
  head: string | null,
): Promise<Set<string>> {
  const rewritten = new Set<string>();
  const ids = new Set(stored.map(({ finding_id }) => finding_id));
  const fresh = met.filter(({ finding_id }) => !ids.has(finding_id));
  if (!head || fresh.length === 0 || stored.length === 0) return rewritten;
  const history = new Set((await git.run(["rev-list", head, "--"])).split("\n"));
  const isLost = ({ fix, faulty }: LinkedFinding): boolean => !history.has(fix ?? faulty ?? "");
  const inGit = stored.filter(({ subject }) => !subject);
  const lost = new Set(inGit.filter(isLost).map(likenessOf));
  // Where its rewriting is stored too, a finding that looks the same is the mistake made again.
  for (const finding of inGit) if (!isLost(finding)) lost.delete(likenessOf(finding));
  for (const finding of fresh) if (lost.has(likenessOf(finding))) rewritten.add(finding.finding_id);
  return rewritten;
}
