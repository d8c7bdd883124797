import { UNKNOWN } from "../../core/records/common.ts";
import { nameKey } from "../../core/records/signal.ts";
import { WEEK_MS } from "../../core/time/period.ts";
import type { KeywordReader } from "../../domain/reports/keywords.ts";
import type { SignalRow } from "../../store/schema.ts";
import { digest } from "../../system/ids.ts";
import type { PreparedItem } from "./prepare.ts";

/** What is compared of two rows that share an id. A field that the row does not state is undefined. */
export interface Version {
  author: string | undefined;
  createdAt: string | undefined;
  updatedAt: string | undefined;
  url: string | undefined;
  thread: string | undefined;
  textHash: string;
  title: string;
  bodyStart: string;
}

/** Why two rows with one id are two reports: they have different authors, or say different things. */
export type Difference = "author" | "text";

/** Names that many people share, or that a service gives to a deleted account. */
const NO_NAME = new Set([UNKNOWN, "anonymous", "anon", "guest", "ghost", "deleted user", "n/a", "-", "匿名"]);
/** Any two complaints may share these stems. */
const COMPLAINT_STEMS = new Set(["not", "bug", "error", "fail", "crash", "problem", "issu", "work", "wrong", "broken"]);
const COMPARED_CHARACTERS = 2000;
/** The share of the shorter text's words that the other must have. */
const ALIKE = 0.5;
const NEARLY_EQUAL = 0.8;

export function authorKey(author: string | undefined): string | undefined {
  const key = nameKey(author ?? UNKNOWN).replace(/\s+/g, " ");
  return NO_NAME.has(key) ? undefined : key;
}

export function versionOfItem(item: PreparedItem): Version {
  return {
    author: authorKey(item.author),
    createdAt: item.created_at,
    updatedAt: item.source_updated_at ?? undefined,
    url: item.source_url ?? undefined,
    thread: item.thread,
    textHash: digest([item.title, item.body]),
    title: item.title.slice(0, COMPARED_CHARACTERS),
    // A plain slice would keep the whole body in memory.
    bodyStart: Buffer.from(item.body.slice(0, COMPARED_CHARACTERS)).toString(),
  };
}

export function versionOfSignal(signal: SignalRow): Version {
  // Screening moves chat messages between threads, so a stored thread says nothing of the row that it came from.
  return { ...versionOfItem({ ...signal, body: signal.verbatim_excerpt }), thread: undefined };
}

/**
 * Undefined if `later` is `earlier` again, or an edit of it. A later file is expected to hold edits, whereas one file
 * seldom holds two versions of a report, so there the texts must show it. So must those of rows that name no author.
 */
export function findDifference(
  earlier: Version,
  later: Version,
  { inOneFile, read }: { inOneFile: boolean; read: KeywordReader },
): Difference | undefined {
  const stated = (field: keyof Version): boolean => earlier[field] !== undefined && later[field] !== undefined;
  const same = (field: keyof Version): boolean => stated(field) && earlier[field] === later[field];
  const differs = (field: keyof Version): boolean => stated(field) && earlier[field] !== later[field];
  const bodies = (): number => overlap(read, earlier.bodyStart, later.bodyStart);
  const texts = (): number => overlap(read, wholeText(earlier), wholeText(later));
  const sameTitle = same("title") && later.title !== "";

  if (differs("author")) {
    const isSamePost = same("createdAt") && (same("textHash") || (same("url") && bodies() >= ALIKE));
    return isSamePost && !inOneFile ? undefined : "author";
  }
  if (differs("thread") && inOneFile && !same("createdAt")) return "text";
  if (same("textHash") || (!inOneFile && differOnlyInRedaction(earlier, later))) return undefined;

  const isEditExpected = !inOneFile || earlier.updatedAt !== later.updatedAt;
  const isEdit = (): boolean => {
    if (same("author")) {
      // An export of tickets may repeat a ticket's id and title on each of its messages.
      if (differs("createdAt") && !isEditExpected) return bodies() > ALIKE;
      // A table's only date may be that of the last edit, so a few days between two dates show nothing.
      const isLongApart = Math.abs(Date.parse(later.createdAt ?? "") - Date.parse(earlier.createdAt ?? "")) > WEEK_MS;
      return (isEditExpected && !isLongApart) || sameTitle || texts() > ALIKE;
    }
    if (differs("createdAt") || !isEditExpected) return Math.min(bodies(), texts()) >= NEARLY_EQUAL;
    return same("createdAt") || same("url") || sameTitle || texts() > ALIKE;
  };
  return isEdit() ? undefined : "text";
}

function wholeText({ title, bodyStart }: Version): string {
  return `${title}\n${bodyStart}`;
}

/** An earlier version of Hearsay may have removed other words from the same text. */
function differOnlyInRedaction(earlier: Version, later: Version): boolean {
  const [one = [], other = []] = [earlier, later].map((version) =>
    wholeText(version)
      .replace(/\[redacted: [^\]]{1,40}\]/g, "\0")
      .split(/\s+/),
  );
  const pairs = one.map((word, index) => ({
    isSame: word === other[index],
    hasNote: `${word}${other[index]}`.includes("\0"),
  }));
  return (
    one.length === other.length &&
    pairs.some(({ isSame }) => !isSame) &&
    pairs.every(({ isSame, hasNote }) => isSame || hasNote)
  );
}

/** The share of the shorter text's words that are in the other, from 0 to 1. */
function overlap(read: KeywordReader, one: string, other: string): number {
  if (one.trim() === other.trim()) return 1;
  const all = [one, other].map((text) => [...new Set(read(text).map(({ stem }) => stem))]);
  const telling = all.map((stems) => stems.filter((stem) => !COMPLAINT_STEMS.has(stem)));
  const compared = telling.every((stems) => stems.length > 0) ? telling : all;
  const [fewer = [], more = []] = compared.sort((a, b) => a.length - b.length);
  return fewer.length === 0 ? 0 : fewer.filter((stem) => more.includes(stem)).length / fewer.length;
}
