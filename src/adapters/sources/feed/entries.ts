import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { digest } from "../../../system/ids.ts";
import { AmbiguousDate, dateReader } from "../../files/dates.ts";
import { withoutUndefined } from "../../files/shapes/values.ts";
import { htmlToText } from "../../markup/html.ts";
import { childrenNamed, decodeXml, type Element, innerHtml, innerText, parseXml } from "./xml.ts";

export type FeedEntry = Omit<FeedbackItem, "source" | "source_scope"> & { source_id: string };

/** A feed's entries, or what is wrong with it, worded to follow its address. */
type ParsedFeed = { entries: FeedEntry[] } | { fault: string };

/**
 * Reads RSS 2.0, RSS 1.0 or Atom. feedsmith is not used because it rewrites what people wrote: it drops `<!-- … -->`
 * from CDATA, and takes authors apart (286 of 5,727 real entries), so that a forgotten author would not match.
 */
export function parseFeed(bytes: Buffer, contentType: string | null, address: URL): ParsedFeed {
  const xml = decodeXml(bytes, contentType);
  let root: Element | undefined;
  try {
    root = parseXml(xml);
  } catch {
    return { fault: "is broken XML, or nested more than 100 levels deep" };
  }
  const entries = root && readEntries(root, resolveBase(root, address.href));
  if (!root || !entries) return { fault: "is not an RSS or Atom feed" };
  return entries.length > 0 && !xml.includes(`</${root.name}`) ? { fault: "is cut short" } : { entries };
}

function readEntries(root: Element, base: string): FeedEntry[] | undefined {
  const prefix = root.name.slice(0, root.name.indexOf(":") + 1);
  if (root.name === `${prefix}feed`)
    return childrenNamed(root, `${prefix}entry`).map((entry) => readAtomEntry(entry, root, prefix, base));
  const [channel] = childrenNamed(root, "channel");
  // RSS 1.0 has its items beside the channel, and RSS 2.0 inside it.
  const items = channel && [channel, root].flatMap((parent) => childrenNamed(parent, "item"));
  return items?.map((item) => readRssItem(item, base));
}

function readRssItem(item: Element, base: string): FeedEntry {
  const all = (...names: string[]): Element[] => names.flatMap((name) => childrenNamed(item, name));
  const first = (...names: string[]): Element | undefined => all(...names).find(readText);
  const guid = first("guid");
  const permalink = guid?.attributes.isPermaLink === "false" ? undefined : readText(guid)?.match(/^https?:.*/)?.[0];
  return withId(readText(guid) ?? item.attributes["rdf:about"], {
    source_url: resolveLink(readText(first("link")) ?? permalink, base),
    title: readText(first("title")) ?? "",
    body: toPlainText(first("content:encoded", "description"), "html"),
    // An author may be written as "mei@example.com (Mei)".
    author: readText(first("dc:creator", "author"))?.replace(/^[^\s@]+@\S+ \((.+)\)$/, "$1"),
    created_at: parseDate(first("pubDate", "dc:date")),
    source_updated_at: parseDate(first("atom:updated", "dcterms:modified")),
    labels: all("category", "dc:subject").flatMap((tag) => readText(tag) ?? []),
    evidence: all("enclosure").flatMap(({ attributes }) => resolveLink(attributes.url, base) ?? []),
  });
}

function readAtomEntry(entry: Element, feed: Element, prefix: string, feedBase: string): FeedEntry {
  const all = (name: string, parent = entry): Element[] => childrenNamed(parent, prefix + name);
  const base = resolveBase(entry, feedBase);
  const links = (relation: string): string[] =>
    all("link").flatMap(
      ({ attributes: { rel = "alternate", href } }) => (rel === relation && resolveLink(href, base)) || [],
    );
  const [author] = [...all("author"), ...all("author", feed)];
  const updated = parseDate(all("updated")[0]);
  return withId(readText(all("id")[0]), {
    source_url: links("alternate")[0],
    title: toPlainText(all("title")[0]),
    body: toPlainText(all("content")[0]) || toPlainText(all("summary")[0]),
    author: author && readText(all("name", author)[0]),
    created_at: parseDate(all("published")[0]) ?? updated,
    source_updated_at: updated,
    labels: all("category").flatMap(({ attributes }) => attributes.label ?? attributes.term ?? []),
    evidence: links("enclosure"),
  });
}

function withId(id: string | undefined, entry: Omit<FeedEntry, "source_id">): FeedEntry {
  const source_id = id ?? entry.source_url ?? digest([entry.title, entry.created_at ?? entry.body]);
  return withoutUndefined({ ...entry, source_id, evidence: entry.evidence?.length ? entry.evidence : undefined });
}

function readText(element: Element | undefined): string | undefined {
  return innerText(element).trim() || undefined;
}

function toPlainText(element: Element | undefined, type = element?.attributes.type): string {
  if (element?.children.some((child) => typeof child !== "string")) return htmlToText(innerHtml(element));
  const text = readText(element) ?? "";
  // Much "HTML" in feeds is plain text, whose line breaks matter.
  const isHtml = (type === "html" || type === "text/html") && /<[a-z/!]|&#?\w+;/i.test(text);
  return isHtml ? htmlToText(text) : text;
}

/** Undefined for a date that is unreadable or ambiguous, since an entry is worth having without its date. */
function parseDate(element: Element | undefined): string | undefined {
  // In mail dates, which RSS uses, these are always North American.
  const zoned = readText(element)?.replace(/ CST$/, " -0600").replace(/ CDT$/, " -0500");
  try {
    return zoned && dateReader("UTC", undefined)(zoned);
  } catch (error) {
    if (error instanceof AmbiguousDate) return undefined;
    throw error;
  }
}

function resolveBase({ attributes }: Element, outerBase: string): string {
  return resolveLink(attributes["xml:base"], outerBase) ?? outerBase;
}

function resolveLink(link: string | undefined, base: string): string | undefined {
  // The feed's query may hold a key, which a link such as "#top" would inherit.
  const [plainBase] = base.split("?");
  const url = link && URL.canParse(link, plainBase) ? new URL(link, plainBase) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}
