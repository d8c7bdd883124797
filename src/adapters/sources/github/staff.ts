import { z } from "zod";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { parseSuccess, type Repo } from "./api.ts";
import { linkedPages } from "./paging.ts";

const People = z.array(z.object({ login: z.string(), permissions: z.object({ push: z.boolean() }).optional() }));

/**
 * Marks as staff the authors who may write to the repository, asking at most once. A post's own association is not
 * enough: most tokens see a private member of the organisation as `CONTRIBUTOR` or `NONE`.
 */
export function staffMarker(repo: Repo): (items: FeedbackItem[]) => Promise<FeedbackItem[]> {
  let writers: Set<string> | undefined;
  return async (items) => {
    if (items.some(({ author_role }) => author_role === "reporter")) writers ??= new Set(await listWriters(repo));
    return items.map((item) =>
      item.author_role === "reporter" && writers?.has(item.author ?? "") ? { ...item, author_role: "staff" } : item,
    );
  };
}

/** Undefined if GitHub will not say. Listing collaborators takes write access, so a reader asks who can be assigned. */
export async function listWriters(repo: Repo): Promise<string[] | undefined> {
  const collaborators = repo.service.hasCredentials
    ? await listLogins(repo, "collaborators?permission=push&per_page=100")
    : undefined;
  return collaborators ?? listLogins(repo, "assignees?per_page=100");
}

async function listLogins(repo: Repo, list: string): Promise<string[] | undefined> {
  const logins: string[] = [];
  for await (const answer of linkedPages(repo, `/repos/${repo.scope}/${list}`)) {
    if (answer.status >= 400 && answer.status < 500) return undefined;
    for (const { login, permissions } of parseSuccess(repo, People, answer))
      if (permissions?.push !== false) logins.push(login);
  }
  return logins;
}
