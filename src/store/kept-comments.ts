import { createHash } from "node:crypto";
import { rowsWhere } from "./rows.ts";
import type { Db, KeptComment } from "./schema.ts";
import { upsert } from "./writing.ts";

/** Which comment: the repository, the number of the issue or pull request, and the key in its marker. */
export interface CommentPlace {
  source: string;
  scope: string;
  number: number;
  key: string;
}

/** Only this is stored of a comment's text, which may quote a report that is later erased. */
export function digestOf(body: string): string {
  return createHash("sha256").update(body).digest("hex");
}

/** It has a row from the first try on, and a `url` once it is known to be there. */
export function findKeptComment(
  db: Db,
  { source, scope, number, key }: CommentPlace,
): Promise<KeptComment | undefined> {
  return rowsWhere(db, "kept_comments", { source, source_scope: scope, number, key }).selectAll().executeTakeFirst();
}

export function listKeptComments(db: Db, match: Partial<KeptComment> = {}): Promise<KeptComment[]> {
  return rowsWhere(db, "kept_comments", match).selectAll().orderBy("number").orderBy("key").execute();
}

export async function saveKeptComment(
  tx: Db,
  { source, scope, number, key }: CommentPlace,
  changes: Partial<KeptComment>,
): Promise<void> {
  const row = { ...changes, source, source_scope: scope, number, key };
  await upsert(tx, "kept_comments", ["source", "source_scope", "number", "key"], row);
}
