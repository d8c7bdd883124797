import { z } from "zod";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { Memory } from "../../../core/ports/source.ts";
import type { AuthorRole } from "../../../core/records/signal.ts";
import { parseSuccess, type Repo } from "./api.ts";
import { linkedPages } from "./paging.ts";

const People = z.array(z.object({ login: z.string(), permissions: z.object({ push: z.boolean() }).optional() }));

/**
 * Marks as staff the authors who may write to the repository, asking at most once. A post's own association is not
 * enough: most tokens see a private member of the organisation as `CONTRIBUTOR` or `NONE`.
 */
export function staffMarker(repo: Repo, memory: Memory): (items: FeedbackItem[]) => Promise<FeedbackItem[]> {
  let writers: Set<string> | undefined;
  let stored: Map<string | undefined, AuthorRole> | undefined;

  async function isStaff({ source_id, author = "" }: FeedbackItem): Promise<boolean> {
    // Every run reads the last posts again, which should not cost a request. A sweep judges them all anew.
    stored ??= new Map(
      (memory.sweep ? [] : await memory.known(repo.scope)).map((it) => [it.source_id, it.author_role]),
    );
    if (stored.has(source_id)) return stored.get(source_id) === "staff";
    writers ??= new Set(await listWriters(repo));
    return writers.has(author);
  }

  return async (items) => {
    const marked: FeedbackItem[] = [];
    for (const item of items)
      marked.push(item.author_role === "reporter" && (await isStaff(item)) ? { ...item, author_role: "staff" } : item);
    return marked;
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
