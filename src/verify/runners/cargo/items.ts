import { maskRust } from "./lexer.ts";

/** Modules nested deeper than this are taken whole. */
const DEPTH_LIMIT = 32;
const HEADER_LIMIT = 500;
const TEST_ATTRIBUTE =
  /\[(?:\w+::){0,4}(?:test|rstest|test_case|quickcheck)[\](]|\[cfg\((?:all\((?:[\w=~]+,){0,8})?test[,)]/;
const NAMED = /\b(fn|mod|struct|enum|union|trait|type|static(?: mut)?|const(?! (?:fn|unsafe|async|extern)\b)) (\w+)/;
const CONTAINER = /^(?:pub ?(?:\([^)]*\))? ?)?(?:unsafe )?(?:mod|impl|trait)\b/;
/** These items end at a semicolon, even after a closing brace, as in `use a::{b, c};`. */
const ENDS_AT_SEMICOLON = /^(?:use|static|const|type)\b/;
const INNER_DOCS = /^(?:[ \t\r]*(?:\/\/.*\r?)?\n){0,100}?(?:[ \t]*\/\/!.*\r?\n)+/;

/** An item's text is `lead + head`, then its members, then `tail`. */
export interface Item {
  /** What finds the same item in another version of the file, such as "fn total". */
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
export function parseRust(source: string): Item {
  const inside = parseMembers(source, maskRust(source), 0);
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

function parseMembers(source: string, code: string, depth: number): Pick<Item, "members" | "tail"> {
  const docs = source.match(INNER_DOCS)?.[0] ?? "";
  const members: Item[] = [{ key: "//!", isTest: false, lead: docs, head: "", members: [], tail: "" }];
  let start = docs.length;
  while (skipSpace(code, start) < code.length) {
    const headAt = skipAttributes(code, start);
    const header = headerAt(code, headAt);
    const key = header.match(NAMED)?.slice(1).join(" ") ?? header;
    const end = endOfItem(code, headAt, ENDS_AT_SEMICOLON.test(key));
    const isContainer = CONTAINER.test(header) && code[end - 1] === "}" && depth < DEPTH_LIMIT;
    const body = isContainer ? code.indexOf("{", headAt) + 1 || end : end;
    const inside = body < end && parseMembers(source.slice(body, end - 1), code.slice(body, end - 1), depth + 1);
    members.push({
      key,
      isTest: TEST_ATTRIBUTE.test(code.slice(start, headAt).replace(/\s/g, "")),
      lead: source.slice(start, headAt),
      head: source.slice(headAt, body),
      members: inside ? inside.members : [],
      tail: inside ? `${inside.tail}}` : "",
    });
    start = end;
  }
  return { members, tail: source.slice(start) };
}

function headerAt(code: string, start: number): string {
  const text = code.slice(start, start + HEADER_LIMIT);
  const header = text.startsWith("#!") ? text.slice(0, text.indexOf("]") + 1) : (text.split(/[{;=]/, 1)[0] ?? "");
  return header.replace(/\s+/g, " ").trim();
}

function skipSpace(code: string, start: number): number {
  let at = start;
  while (/\s/.test(code[at] ?? "")) at++;
  return at;
}

function skipAttributes(code: string, start: number): number {
  let at = skipSpace(code, start);
  while (code.startsWith("#[", at)) at = skipSpace(code, skipPast("]", code, at));
  return at;
}

function endOfItem(code: string, start: number, needsSemicolon: boolean): number {
  if (code.startsWith("#![", start)) return skipPast("]", code, start);
  const end = skipPast(needsSemicolon ? ";" : ";}", code, start);
  return code[end] === ";" ? end + 1 : end;
}

/** The place just past the first of `closers` that lies in no bracket. */
function skipPast(closers: string, code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const character = code.charAt(at);
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character)) depth--;
    if (depth <= 0 && closers.includes(character)) return at + 1;
  }
  return code.length;
}
