import { UNKNOWN } from "../../core/records/common.ts";
import { nameKey } from "../../core/records/signal.ts";
import type { Db } from "../../store/schema.ts";
import { digest } from "../../system/ids.ts";
import type { PreparedItem } from "./prepare.ts";

/** A text of fewer characters, such as "same here", could be anyone's, so it is not kept out. */
const SHORTEST_OWN_TEXT = 40;

/** With no source, the name is forgotten in every source. */
export function authorFingerprint(name: string, source = ""): string {
  return digest(["author", nameKey(name), source.toLowerCase()]);
}

/** Fingerprints the text itself, since it can come again under another id, as when a file with no ids is renamed. */
export function textFingerprints({
  author = UNKNOWN,
  title,
  body,
}: Pick<PreparedItem, "author" | "title" | "body">): string[] {
  return title.length + body.length < SHORTEST_OWN_TEXT ? [] : [digest(["text", nameKey(author), title, body])];
}

/** Returns a test of whether an item is by a forgotten author, or repeats a forgotten text. */
export async function loadForgottenFilter(db: Db): Promise<(item: PreparedItem) => boolean> {
  const rows = await db.selectFrom("forgotten").select("fingerprint").execute();
  if (rows.length === 0) return () => false;
  const forgotten = new Set(rows.map(({ fingerprint }) => fingerprint));
  return (item) => {
    const { author, source } = item;
    const names = author ? [authorFingerprint(author), authorFingerprint(author, source)] : [];
    return [...names, ...textFingerprints(item)].some((fingerprint) => forgotten.has(fingerprint));
  };
}
