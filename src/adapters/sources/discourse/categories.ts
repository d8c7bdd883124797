import { z } from "zod";
import { blocked, type HearsayError } from "../../../core/errors.ts";
import { request } from "../../../system/http.ts";
import { type Forum, get, isDenied, isGone, parseSuccess } from "./api.ts";

const Category = z.object({
  id: z.int(),
  slug: z.string(),
  read_restricted: z.boolean().default(true),
  parent_category_id: z.int().nullish(),
});
type Category = z.infer<typeof Category>;
const Site = z.object({ categories: z.array(Category).default([]) });

export interface Categories {
  /** A visitor who is not signed in sees nothing at all. */
  hasLoginWall: boolean;
  find(id: number): Promise<Category | "denied" | "gone">;
  /** The category and those that hold it, or nothing if any of them cannot be seen. */
  lineage(id: number | null | undefined): Promise<Category[]>;
}

export async function loadCategories(forum: Forum): Promise<Categories> {
  const site = await get(forum, "/site.json", Site);
  const found = new Map<number, Category | "denied" | "gone">(site.categories.map((each) => [each.id, each]));

  // A large forum lists only some of its categories up front.
  async function find(id: number): Promise<Category | "denied" | "gone"> {
    const category = found.get(id) ?? (await fetchCategory(forum, id));
    found.set(id, category);
    return category;
  }

  async function lineage(first: number | null | undefined): Promise<Category[]> {
    const line: Category[] = [];
    for (let id = first; id; ) {
      const category = await find(id);
      if (typeof category === "string" || line.includes(category)) return [];
      line.push(category);
      id = category.parent_category_id;
    }
    return line;
  }

  return { hasLoginWall: forum.hasKey && (await requiresLogin(forum)), find, lineage };
}

async function fetchCategory(forum: Forum, id: number): Promise<Category | "denied" | "gone"> {
  const answer = await request(forum, `/c/${id}/show.json`);
  if (isDenied(answer)) return "denied";
  return isGone(answer) ? "gone" : parseSuccess(forum, z.object({ category: Category }), answer).category;
}

async function requiresLogin(forum: Forum): Promise<boolean> {
  // Marked as a write so that a redirect, which leads to a sign-in page, is not followed.
  const answer = await request({ ...forum, headers: () => ({}) }, "/site.json", { isRead: false });
  if (answer.status >= 300 && answer.status < 500) return true;
  parseSuccess(forum, Site, answer);
  return false;
}

/**
 * An error if a category that should be read cannot be, which the list of posts would hide by leaving it out. These
 * are the `chosen` ones, and those that were read `before` and still exist.
 */
export async function findUnreadableCategories(
  forum: Forum,
  categories: Categories,
  chosen: number[],
  before: number[],
): Promise<HearsayError | undefined> {
  const lost: number[] = [];
  for (const id of new Set([...chosen, ...before])) {
    const category = await categories.find(id);
    if (category === "denied" || (category === "gone" && chosen.includes(id))) lost.push(id);
  }
  if (lost.length === 0) return undefined;
  return blocked(
    "access_refused",
    `${forum.host} does not show category ${lost.join(", ")}.`,
    `Set ${forum.keyVariable} to the key of a user who can see it, or list the others under categories in hearsay.yaml.`,
  );
}
