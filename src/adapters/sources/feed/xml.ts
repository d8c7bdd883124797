import { isUtf8 } from "node:buffer";
import { decodeEntities } from "../../markup/entities.ts";

export interface Element {
  /** With its prefix, as the document spells it. */
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
}

/** fast-xml-parser's ordered form: one key that names the node, and `:@` for the attributes. */
type ParsedNode = Record<string, unknown> & { ":@"?: Record<string, string> };

const MAX_DEPTH = 100;
const WIDE_STARTS: Record<string, string> = {
  fffe: "utf-16le",
  "3c00": "utf-16le",
  feff: "utf-16be",
  "003c": "utf-16be",
};

/** The declaration outranks the header, which is often only the default of the server. */
export async function decodeXml(bytes: Buffer, contentType: string | null): Promise<string> {
  const { default: iconv } = await import("iconv-lite");
  const wide = WIDE_STARTS[bytes.toString("hex", 0, 2)];
  if (wide) return iconv.decode(bytes, wide);
  // Many servers call everything Latin-1, and other encodings are hardly ever valid UTF-8 by chance.
  if (isUtf8(bytes)) return iconv.decode(bytes, "utf-8");
  const declared = /<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)/i.exec(bytes.toString("latin1", 0, 300))?.[1];
  const served = /charset\s*=\s*"?([\w.:-]+)/i.exec(contentType ?? "")?.[1];
  const named = [declared, served].find((name) => name && !/^utf/i.test(name) && iconv.encodingExists(name));
  // As in browsers: what is called Latin-1 has Windows' quotation marks.
  return iconv.decode(bytes, named?.replace(/^(iso-8859-1|latin1|(us-)?ascii)$/i, "windows-1252") ?? "utf-8");
}

/** The root element. Entities that the document defines for itself are never expanded. */
export async function parseXml(text: string): Promise<Element | undefined> {
  const { XMLParser } = await import("fast-xml-parser");
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    ignorePiTags: true,
    ignoreDeclaration: true,
    cdataPropName: "#cdata",
    processEntities: false,
    parseTagValue: false,
    trimValues: false,
    unpairedTags: ["br", "hr", "img"],
    maxNestedTags: MAX_DEPTH,
  });
  return nodesOf(parser.parse(text)).find((node) => typeof node !== "string");
}

function nodesOf(parsed: unknown): Element["children"] {
  return (parsed as ParsedNode[]).map(({ ":@": attributes = {}, ...node }) => {
    const [name = "", content] = Object.entries(node)[0] ?? [];
    if (name === "#text") return decodeEntities(String(content), "xml");
    if (name === "#cdata") return (content as ParsedNode[]).map((part) => part["#text"]).join("");
    const decoded = Object.entries(attributes).map(([key, value]) => [key, decodeEntities(value, "xml")]);
    return { name, attributes: Object.fromEntries(decoded), children: nodesOf(content) };
  });
}

export function childrenNamed(parent: Element | undefined, name: string): Element[] {
  return (parent?.children ?? []).filter((child): child is Element => typeof child !== "string" && child.name === name);
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === "object" ? node.children.map(textOf).join("") : (node ?? "");
}

/** The element's content as markup again, for XHTML that is written inline. */
export function markupOf({ children }: Element): string {
  return children
    .map((child) => {
      if (typeof child === "string") return escaped(child);
      const name = child.name.slice(child.name.indexOf(":") + 1);
      const attributes = Object.entries(child.attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
      return `<${name}${attributes.join("")}>${name === "br" || name === "img" ? "" : `${markupOf(child)}</${name}>`}`;
    })
    .join("");
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
