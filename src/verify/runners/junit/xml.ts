import { z } from "zod";

const MAX_DEPTH = 100;
const CHARACTERS: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export interface XmlElement {
  tag: string;
  attributes: Partial<Record<string, string>>;
  children: XmlElement[];
  text: string;
}

const Nodes = z.array(z.record(z.string(), z.unknown()));
const Attributes = z.record(z.string(), z.string().transform(unescapeXml)).default({});

/** The root element; undefined when the document is cut short, malformed or too deep. No entity is ever expanded. */
export async function parseXml(xml: string): Promise<XmlElement | undefined> {
  const { XMLParser, XMLValidator } = await import("fast-xml-parser");
  const parser = new XMLParser({
    preserveOrder: true,
    processEntities: false,
    ignoreAttributes: false,
    ignoreDeclaration: true,
    ignorePiTags: true,
    attributeNamePrefix: "",
    parseTagValue: false,
    maxNestedTags: MAX_DEPTH,
  });
  try {
    return XMLValidator.validate(xml) === true ? toContent(parser.parse(xml)).children[0] : undefined;
  } catch {
    return undefined;
  }
}

function toContent(parsed: unknown): Pick<XmlElement, "children" | "text"> {
  const children: XmlElement[] = [];
  let text = "";
  for (const { ":@": attributes, ...node } of Nodes.parse(parsed)) {
    for (const [tag, content] of Object.entries(node)) {
      if (tag === "#text") text += unescapeXml(String(content));
      else children.push({ tag, attributes: Attributes.parse(attributes), ...toContent(content) });
    }
  }
  return { children, text };
}

/** With entities off, the parser leaves even XML's own escapes. */
function unescapeXml(text: string): string {
  return text.replaceAll(
    /&(?:(amp|lt|gt|quot|apos)|#(\d{1,6}|x[\da-f]{1,5}));/gi,
    (whole, name?: string, code?: string) =>
      name ? (CHARACTERS[name] ?? whole) : String.fromCodePoint(Number(`0${code}`)),
  );
}
