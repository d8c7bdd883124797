import { isUtf8 } from "node:buffer";
import {
  type AtomFeed,
  DetectError,
  ParseError,
  parseAtomFeed,
  parseRdfFeed,
  parseRssFeed,
  type RdfFeed,
  type RssFeed,
} from "feedsmith";
import iconv from "iconv-lite";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { digest } from "../../../system/ids.ts";
import { AmbiguousDate, dateReader } from "../../files/dates.ts";
import { withoutUndefined } from "../../files/shapes/values.ts";
import { htmlToText } from "../../markup/html.ts";

export type FeedEntry = Omit<FeedbackItem, "source" | "source_scope"> & { source_id: string };

/** A feed's entries, or what is wrong with it, worded to follow its address. */
type ParsedFeed = { entries: FeedEntry[] } | { fault: string };

const NOT_A_FEED = { fault: "is not an RSS or Atom feed" };
const CUT_SHORT = { fault: "is cut short" };
/** The first of these tags names the format. feedsmith's own `parseFeed` is misled by an entry that quotes `<rss>`. */
const ROOT_TAG = /<(\w+:)?(rss|feed|RDF)[\s>]/;
/** A byte order mark, or `<` in two bytes. */
const UTF_16_START = /^(fffe|feff|3c00|003c)$/;

/** Decodes a feed as it says that it is encoded. Its declaration outranks the header, which is often a default. */
export function decodeXml(bytes: Buffer, contentType: string | null): string {
  if (UTF_16_START.test(bytes.toString("hex", 0, 2))) return iconv.decode(bytes, "utf-16");
  // Many servers call everything Latin-1, and other encodings are hardly ever valid UTF-8 by chance.
  if (isUtf8(bytes)) return iconv.decode(bytes, "utf-8");
  const declared = /<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)/i.exec(bytes.toString("latin1", 0, 300))?.[1];
  const served = /charset\s*=\s*"?([\w.:-]+)/i.exec(contentType ?? "")?.[1];
  const named = [declared, served].find((name) => name && !/^utf/i.test(name) && iconv.encodingExists(name));
  // Text that is called Latin-1 often has Windows' quotation marks, so it is read as browsers read it.
  return iconv.decode(bytes, named?.replace(/^(iso-8859-1|latin1|(us-)?ascii)$/i, "windows-1252") ?? "utf-8");
}

/** Reads RSS 2.0, RSS 1.0 or Atom. Entities that the document defines for itself are never expanded. */
export function parseFeed(xml: string, address: URL): ParsedFeed {
  const [, prefix = "", format] = ROOT_TAG.exec(xml) ?? [];
  if (!format) return NOT_A_FEED;
  const isWhole = xml.includes(`</${prefix}${format}`);
  // feedsmith finds nothing under a prefix that the feed does not declare, so the root's is taken off every tag.
  const unprefixed = xml.replaceAll(`<${prefix}`, "<").replaceAll(`</${prefix}`, "</");
  try {
    const entries = readEntries(unprefixed, format, address.href);
    return isWhole || entries.length === 0 ? { entries } : CUT_SHORT;
  } catch (error) {
    if (error instanceof DetectError) return NOT_A_FEED;
    if (!isWhole) return CUT_SHORT;
    // feedsmith throws this for a feed that has neither entries nor a title.
    if (error instanceof ParseError && !/<(item|entry)\b/.test(unprefixed)) return { entries: [] };
    return { fault: "is broken XML, or nested more than 100 levels deep" };
  }
}

function readEntries(xml: string, format: string, address: string): FeedEntry[] {
  if (format === "feed") {
    const feed = parseAtomFeed(xml);
    return (feed.entries ?? []).map((entry) => readAtomEntry(entry, feed, resolveBase(feed, address)));
  }
  // feedsmith drops the items of RSS 1.0 that the table of contents omits, so that table is hidden from it.
  const feed = format === "rss" ? parseRssFeed(xml) : parseRdfFeed(xml.replace(/(<\/?)Seq\b/g, "$1Bag"));
  return (feed.items ?? []).map((item) => readRssItem(item, resolveBase(feed, address)));
}

function readRssItem(item: RssFeed.Item<string> & RdfFeed.Item<string>, base: string): FeedEntry {
  const { guid, dc } = item;
  const permalink = guid?.isPermaLink === false ? undefined : guid?.value?.match(/^https?:.*/)?.[0];
  const [author] = item.authors ?? [];
  // A creator may be written as "mei@example.com (Mei)".
  const creator = dc?.creators?.[0]?.replace(/^[^\s@]+@\S+ \((.+)\)$/, "$1");
  return withId(guid?.value ?? item.rdf?.about, {
    source_url: resolveLink(item.link ?? permalink, base),
    title: item.title ?? "",
    body: toPlainText({ value: item.content?.encoded ?? item.description, type: "html" }),
    author: creator ?? author?.name ?? author?.email ?? author?.link,
    created_at: parseDate(item.pubDate ?? dc?.dates?.[0]),
    source_updated_at: parseDate(item.atom?.updated ?? item.dcterms?.modified?.[0]),
    labels: [...(item.categories ?? []).flatMap(({ name }) => name ?? []), ...(dc?.subjects ?? [])],
    evidence: item.enclosures?.flatMap(({ url }) => resolveLink(url, base) ?? []),
  });
}

function readAtomEntry(entry: AtomFeed.Entry<string>, feed: AtomFeed.Feed<string>, feedBase: string): FeedEntry {
  const base = resolveBase(entry, feedBase);
  const links = (relation: string): string[] =>
    (entry.links ?? []).flatMap(({ rel = "alternate", href }) => (rel === relation && resolveLink(href, base)) || []);
  const updated = parseDate(entry.updated);
  return withId(entry.id, {
    source_url: links("alternate")[0],
    title: toPlainText(entry.title),
    body: toPlainText(entry.content) || toPlainText(entry.summary),
    author: (entry.authors ?? feed.authors)?.[0]?.name,
    created_at: parseDate(entry.published) ?? updated,
    source_updated_at: updated,
    labels: (entry.categories ?? []).flatMap(({ label, term }) => label ?? term ?? []),
    evidence: links("enclosure"),
  });
}

function withId(id: string | undefined, entry: Omit<FeedEntry, "source_id">): FeedEntry {
  const source_id = id ?? entry.source_url ?? digest([entry.title, entry.created_at ?? entry.body]);
  return withoutUndefined({ ...entry, source_id, evidence: entry.evidence?.length ? entry.evidence : undefined });
}

function toPlainText({ value = "", type = "text" }: AtomFeed.Content = {}): string {
  // Much "HTML" in feeds is plain text, whose line breaks matter.
  const isHtml = type.includes("xhtml") || (type.includes("html") && /<[a-z/!]|&#?\w+;/i.test(value));
  return isHtml ? htmlToText(value) : value;
}

/** Undefined for a date that is unreadable or ambiguous, since an entry is worth having without its date. */
function parseDate(text: string | undefined): string | undefined {
  // In mail dates, which RSS uses, these are always North American.
  const zoned = text?.replace(/ CST$/, " -0600").replace(/ CDT$/, " -0500");
  try {
    return zoned && dateReader("UTC", undefined)(zoned);
  } catch (error) {
    if (error instanceof AmbiguousDate) return undefined;
    throw error;
  }
}

function resolveBase({ xml }: { xml?: { base?: string } }, outerBase: string): string {
  return resolveLink(xml?.base, outerBase) ?? outerBase;
}

function resolveLink(link: string | undefined, base: string): string | undefined {
  // The feed's query may hold a key, which a link such as "#top" would inherit.
  const [plainBase] = base.split("?");
  const url = link && URL.canParse(link, plainBase) ? new URL(link, plainBase) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}
