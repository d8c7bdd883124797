import { isUtf8 } from "node:buffer";
import { DecodingMode } from "entities/decode";
import { XMLParser } from "fast-xml-parser";
import iconv from "iconv-lite";
import { decodeEntities } from "../../markup/html.ts";

export interface Element {
  /** With its prefix, as the document spells it. */
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
}

/** fast-xml-parser's ordered form: one key that names the node, and `:@` for the attributes. */
type ParsedNode = Record<string, unknown> & { ":@"?: Record<string, string> };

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

/** The root element. It throws on broken XML. Entities that the document defines for itself are never expanded. */
export function parseXml(text: string): Element | undefined {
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
    maxNestedTags: 100,
  });
  return toChildren(parser.parse(text)).find((node) => typeof node !== "string");
}

function toChildren(parsed: unknown): Element["children"] {
  const decode = (text: string): string => decodeEntities(text, DecodingMode.Strict);
  return (parsed as ParsedNode[]).map(({ ":@": attributes = {}, ...node }) => {
    const [name = "", content] = Object.entries(node)[0] ?? [];
    if (name === "#text") return decode(String(content));
    if (name === "#cdata") return (content as ParsedNode[]).map((part) => part["#text"]).join("");
    const decoded = Object.entries(attributes).map(([key, value]) => [key, decode(value)]);
    return { name, attributes: Object.fromEntries(decoded), children: toChildren(content) };
  });
}

export function childrenNamed(parent: Element, name: string): Element[] {
  return parent.children.filter((child): child is Element => typeof child !== "string" && child.name === name);
}

export function innerText(node: Element | string = ""): string {
  return typeof node === "string" ? node : node.children.map(innerText).join("");
}

/** The element's content as markup again, for XHTML that is written inline. */
export function innerHtml({ children }: Element): string {
  const toHtml = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return children
    .map((child) => {
      if (typeof child === "string") return toHtml(child);
      const name = child.name.slice(child.name.indexOf(":") + 1);
      const attributes = Object.entries(child.attributes).map(([key, value]) => ` ${key}="${toHtml(value)}"`);
      return `<${name}${attributes.join("")}>${name === "br" || name === "img" ? "" : `${innerHtml(child)}</${name}>`}`;
    })
    .join("");
}
