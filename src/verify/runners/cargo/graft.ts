import { type Item, parseRust, printItem } from "./items.ts";

const DOC_LINE = /^[ \t]*\/\/[/!].*\r?\n/gm;
const CODE_FENCE = /```|~~~/;

/** The product code of `source`, with the test items and doc tests of `donor`. */
export async function graftTests(path: string, source: string, donor: string): Promise<string> {
  if (!path.endsWith(".rs")) return source;
  const [own, given] = [await parseRust(source), await parseRust(donor)];
  return own.isTest && given.isTest ? donor : printItem(graftItem(own, given));
}

/** `own` without its test items, and with those of `given` in their place, at every depth. */
function graftItem(own: Item, given: Item | undefined): Item {
  const product = byKey(own.members);
  const counterparts = byKey(given?.members ?? []);

  // Each test is placed after the item that it follows in the donor, since a macro is visible only below its
  // definition.
  const followers = new Map<Item, Item[]>();
  const keys = new Map([...counterparts].map(([key, item]) => [item, key]));
  let anchor: Item | undefined;
  let waiting: Item[] = [];
  for (const item of given?.members ?? []) {
    if (item.isTest) {
      waiting.push(item);
      continue;
    }
    if (anchor) followers.set(anchor, [...(followers.get(anchor) ?? []), ...waiting]);
    waiting = [];
    anchor = product.get(keys.get(item) ?? "") ?? anchor;
  }

  const members = [...product].flatMap(([key, item]) => [
    graftItem(item, counterparts.get(key)),
    ...(followers.get(item) ?? []),
  ]);
  const lead = given ? withDocTests(own.lead, given.lead) : own.lead;
  return { ...own, lead, members: own.members.length > 0 ? [...members, ...waiting] : [] };
}

/** The product's items. Those that share a key, as impl blocks may, are told apart by their order. */
function byKey(items: readonly Item[]): Map<string, Item> {
  const uses = new Map<string, number>();
  const keyed = new Map<string, Item>();
  for (const item of items.filter(({ isTest }) => !isTest)) {
    const use = (uses.get(item.key) ?? 0) + 1;
    uses.set(item.key, use);
    keyed.set(`${item.key} ${use}`, item);
  }
  return keyed;
}

function withDocTests(own: string, given: string): string {
  const [ownDocs = "", givenDocs = ""] = [own, given].map((lead) => lead.match(DOC_LINE)?.join(""));
  if (ownDocs === givenDocs || !CODE_FENCE.test(ownDocs + givenDocs)) return own;
  const rest = own.replace(DOC_LINE, "");
  return `${rest}${rest === "" || rest.endsWith("\n") ? "" : "\n"}${givenDocs}`;
}
