import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { digest } from "../../../system/ids.ts";
import { AmbiguousDate, dateReader } from "../../files/dates.ts";
import { stated } from "../../files/shapes/values.ts";
import { htmlToText } from "../../markup/html.ts";
import { childrenNamed, type Element, markupOf, textOf } from "./xml.ts";

export type FeedEntry = Omit<FeedbackItem, "source" | "source_scope"> & { source_id: string };

/** The entries of an RSS 2.0, RSS 1.0 or Atom document, or undefined for any other. */
export function entriesOf(root: Element, address: URL): FeedEntry[] | undefined {
  const prefix = root.name.slice(0, root.name.indexOf(":") + 1);
  const base = resolve(root.attributes["xml:base"], address.href) ?? address.href;
  if (root.name === `${prefix}feed`) {
    return childrenNamed(root, `${prefix}entry`).map((entry) => atomEntry(entry, root, prefix, base));
  }
  const [channel] = childrenNamed(root, "channel");
  // RSS 1.0 has its items beside the channel, and RSS 2.0 inside it.
  return (
    channel && [channel, root].flatMap((parent) => childrenNamed(parent, "item")).map((item) => rssItem(item, base))
  );
}

function rssItem(item: Element, base: string): FeedEntry {
  const first = (...names: string[]): Element | undefined =>
    names.flatMap((name) => childrenNamed(item, name)).find((element) => wordsOf(element));
  const guid = first("guid");
  const permalink = guid?.attributes.isPermaLink === "false" ? undefined : wordsOf(guid)?.match(/^https?:.*/)?.[0];
  const content = first("content:encoded", "description");
  return identified(wordsOf(guid) ?? item.attributes["rdf:about"], {
    source_url: resolve(wordsOf(first("link")) ?? permalink, base),
    title: wordsOf(first("title")) ?? "",
    body: content ? readable(content, "html") : "",
    // <author> is "address (Name)".
    author: wordsOf(first("dc:creator", "author"))?.replace(/^[^\s@]+@\S+ \((.+)\)$/, "$1"),
    created_at: dateOf(first("pubDate", "dc:date")),
    source_updated_at: dateOf(first("atom:updated", "dcterms:modified")),
    labels: ["category", "dc:subject"]
      .flatMap((name) => childrenNamed(item, name))
      .flatMap((tag) => wordsOf(tag) ?? []),
    evidence: childrenNamed(item, "enclosure").flatMap(({ attributes }) => resolve(attributes.url, base) ?? []),
  });
}

function atomEntry(entry: Element, feed: Element, prefix: string, feedBase: string): FeedEntry {
  const all = (name: string, parent: Element | undefined = entry): Element[] => childrenNamed(parent, prefix + name);
  const text = (name: string): string =>
    all(name).map((element) => readable(element, element.attributes.type))[0] ?? "";
  const base = resolve(entry.attributes["xml:base"], feedBase) ?? feedBase;
  const links = (relation: string): string[] =>
    all("link").flatMap(
      ({ attributes: { rel = "alternate", href } }) => (rel === relation && resolve(href, base)) || [],
    );
  const [author] = [...all("author"), ...all("author", feed)];
  const updated = dateOf(all("updated")[0]);
  return identified(wordsOf(all("id")[0]), {
    source_url: links("alternate")[0],
    title: text("title"),
    body: text("content") || text("summary"),
    author: author && wordsOf(all("name", author)[0]),
    created_at: dateOf(all("published")[0]) ?? updated,
    source_updated_at: updated,
    labels: all("category").flatMap(({ attributes }) => attributes.label ?? attributes.term ?? []),
    evidence: links("enclosure"),
  });
}

function identified(id: string | undefined, entry: Omit<FeedEntry, "source_id">): FeedEntry {
  const source_id = id ?? entry.source_url ?? digest([entry.title, entry.created_at ?? entry.body]);
  return stated({ ...entry, source_id, evidence: entry.evidence?.length ? entry.evidence : undefined });
}

function readable(element: Element, type = "text"): string {
  const hasElements = element.children.some((child) => typeof child !== "string");
  if (hasElements) return htmlToText(markupOf(element));
  const text = textOf(element).trim();
  // Much "HTML" in feeds is plain text, whose line breaks matter.
  const isHtml = (type === "html" || type === "text/html") && /<[a-z/!]|&#?\w+;/i.test(text);
  return isHtml ? htmlToText(text) : text;
}

function wordsOf(element: Element | undefined): string | undefined {
  return textOf(element).trim() || undefined;
}

/** An entry is worth having without its date. */
function dateOf(element: Element | undefined): string | undefined {
  const text = wordsOf(element);
  // In mail dates, which RSS uses, these are always North American.
  const zoned = text?.replace(/ CST$/, " -0600").replace(/ CDT$/, " -0500");
  try {
    return zoned && dateReader("UTC", undefined)(zoned);
  } catch (error) {
    if (error instanceof AmbiguousDate) return undefined;
    throw error;
  }
}

function resolve(link: string | undefined, base: string): string | undefined {
  // The feed's query may hold a key, which a link such as "#top" would inherit.
  const [plainBase] = base.split("?");
  const url = link && URL.canParse(link, plainBase) ? new URL(link, plainBase) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}
