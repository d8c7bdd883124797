import { asLiteral, child, descendants, parse, type SyntaxNode } from "../../syntax/index.ts";

const TEST_ATTRIBUTE =
  /\[(?:\w+::){0,4}(?:test|rstest|test_case|quickcheck)[\](]|\[cfg\((?:all\((?:[\w=]+,){0,8})?test[,)]/;
const CONTAINER = /^(mod|impl|trait)_item$/;
const INNER_DOCS = /^(?:[ \t\r]*(?:\/\/.*\r?)?\n){0,100}?(?:[ \t]*\/\/!.*\r?\n)+/;

/** An item's text is `lead + head`, then its members, then `tail`. */
export interface Item {
  /** What finds the same item in another version of the file, such as "function_item total". */
  key: string;
  /** It is compiled for tests only. */
  isTest: boolean;
  /** The space, comments and attributes before it. */
  lead: string;
  head: string;
  /** The items inside a module, an impl or a trait. */
  members: Item[];
  tail: string;
}

/** Parses a file as a module. For any input, `printItem` gives back the same text. */
export async function parseRust(source: string): Promise<Item> {
  const tree = await parse("lib.rs", source, { keepsMacros: true, maxLength: Number.POSITIVE_INFINITY });
  const inside = readMembers(source, tree?.children ?? [], 0, source.length);
  const isTest = inside.members.some(({ key }) => key === "#![cfg(test)]");
  return { key: "", isTest, lead: "", head: "", ...inside };
}

export function printItem({ lead, head, members, tail }: Item): string {
  return lead + head + members.map(printItem).join("") + tail;
}

/** The outermost items that only tests use. */
export function testItems(item: Item): Item[] {
  return item.isTest ? [item] : item.members.flatMap(testItems);
}

/** Cuts the source between `from` and `to` at the ends of `nodes`. */
function readMembers(
  source: string,
  nodes: readonly SyntaxNode[],
  from: number,
  to: number,
): Pick<Item, "members" | "tail"> {
  const docs = source.slice(from, nodes[0]?.start ?? to).match(INNER_DOCS)?.[0] ?? "";
  const members: Item[] = [{ key: "//!", isTest: false, lead: docs, head: "", members: [], tail: "" }];
  let start = from + docs.length;
  let isTest = false;
  // Code that the grammar rejects may still hold whole items.
  const pieces = nodes.flatMap((node) => (node.type === "ERROR" ? node.children : [node]));
  for (const [at, node] of pieces.entries()) {
    if (node.type === "attribute_item") isTest ||= TEST_ATTRIBUTE.test(withoutLiterals(node));
    if (node.type === "attribute_item" || node.end <= start) continue;
    // The semicolon after a macro's call is a node of its own.
    const end = pieces[at + 1]?.type === "empty_statement" ? (pieces[at + 1]?.end ?? node.end) : node.end;
    const body = CONTAINER.test(node.type) ? child(node, "body") : undefined;
    const inside = body && readMembers(source, body.children.slice(1, -1), body.start + 1, end);
    members.push({
      key: keyOf(node),
      isTest,
      lead: source.slice(start, node.start),
      head: source.slice(node.start, body ? body.start + 1 : end),
      members: inside?.members ?? [],
      tail: inside?.tail ?? "",
    });
    [start, isTest] = [end, false];
  }
  return { members, tail: source.slice(start, to) };
}

function keyOf(node: SyntaxNode): string {
  const name = child(node, "name");
  return name ? `${node.type} ${name.text}` : (node.text.split(/[{;=]/, 1)[0] ?? "").replace(/\s+/g, " ").trim();
}

/** The code without its spaces, comments and literals. */
export function withoutLiterals(node: SyntaxNode, separator = ""): string {
  return descendants(node, (each) => asLiteral(each) !== undefined)
    .filter((each) => each.children.length === 0 && !asLiteral(each))
    .map(({ text }) => text)
    .join(separator);
}
