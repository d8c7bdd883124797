import { matchAt } from "./text.ts";

/** How firmly text ties a value to a name, from the loosest up: `key x`, `the key is x`, `key: x`, `key = x`. */
export const TIES = ["adjacent", "stated", "labelled", "assigned"] as const;
export type Tie = (typeof TIES)[number];

/** What stands between a name and its value. */
export interface Link {
  /** Where the value starts. */
  end: number;
  text: string;
  tie: Tie;
}

/** A quote, perhaps escaped by JSON within JSON. */
export const QUOTE = String.raw`\\{0,7}["'\x60]`;
/** What closes a name: quotes, brackets, Markdown's or HTML's emphasis, and a remark in parentheses. */
const CLOSE = String.raw`(?:${QUOTE}|[*\]]|</(?:b|strong|code|em)>){0,4}(?: ?\([^()\n"']{1,40}\)\*{0,2})?`;
const CHINESE = String.raw`(?:(?![错錯失长長规規格提问問])[\u3040-\u30ff\u4e00-\u9fff])`;
/** The words in "the password for the admin account is". */
const ASIDE = String.raw`(?: (?:for|of|on|in|from|to|that|which|i|we|you|they|it|used|here|below|value|string|itself|number|has|should|will)\b(?: (?:'?\w{2,8}://)?[\w@.'/-]{1,60}){0,6}?)?`;
const VERB = `(?:(?: (?:is|was|are|were|be|been|to|from|as|reads|equals|ist|lautet|es|est|é|è|är|er|je|jest)|'s)(?: (?:now|still|just|simply|currently|literally|set|changed|reset|to|like|this|as follows)){0,3})`;

const LINKS: ReadonlyArray<[Tie, string]> = [
  // name: DB_PASSWORD, value: …   <add key="ApiKey" value="…"/>   <key>Password</key><string>…
  [
    "assigned",
    String.raw`${CLOSE}(?:</\w{1,12}>|>)?(?:[\s,;{]|\\n){0,40}(?:[\w-]{1,20} {0,8}= ?[^\s<>]{1,60}>?\s{1,20}){0,3}(?:(?:${QUOTE})?(?:\w{0,12}value|default|content)(?:${QUOTE})? {0,8}[:=]|<(?:value|string)>)`,
  ],
  // <password>…</password>
  [
    "assigned",
    String.raw`(?<=<[^<>\n]{1,100})(?:["']?(?: [^<>\n]{1,100})?)>(?=\s{0,40}(?:<!\[CDATA\[|[^<]{1,4000}</(?!code|p>|li>|td>|pre)))`,
  ],
  // password: &str = "…"   char key[] = "…"   password == "…"
  [
    "assigned",
    String.raw`${CLOSE}(?:(?:\[\d{0,4}\]|\??: ?[&\w<>[\]?.'| ]{1,30}| (?:as )?string) {0,8}=| ?[!=]==?)(?= ?\w?["'])`,
  ],
  ["assigned", String.raw`${CLOSE}[ \t]{0,40}(?:=>|[:?]?=(?!=)|:-(?=\S)|%3D| <- )`],
  // define("DB_PASSWORD", "…")   env.SECRET || "…"   setPassword("…")
  ["assigned", String.raw`(?<=\(\s?["'][\w.:-]{1,60})["'],\s{0,20}(?=["'][^\n]{1,200}?["']\s?[),])`],
  ["assigned", String.raw`${CLOSE}\)? ?(?:\|\||\?\?|\?:| or | to ) ?(?=["'])`],
  [
    "assigned",
    String.raw`(?<=(?:\bset|\bwith|\.)\w{0,30}(?:password|secret|key|token))(?<!(?:get|read|has|find|load)\w{1,30})\((?=["'])`,
  ],
  ["assigned", String.raw`${CLOSE}\)\.(?:send_?keys|fill|type)\((?=["'])`],
  ["labelled", String.raw`${CLOSE}[ \t]{0,40}:(?!:)(?:\*{1,2}(?=\s)|__(?=\s)|</\w{1,6}>)?`],
  [
    "labelled",
    String.raw`${CLOSE}(?: {0,40}\|(?<=(?:^|\n) {0,8}\|[^\n]{1,200})(?!\|)|(?<=(?:^|\n)[\w *]{1,40}) {1,40}\| |</t[dh]>\s{0,20}<td>|\t)`,
  ],
  // A heading, as in an issue form, with its answer below.
  ["labelled", String.raw`(?<=(?:^|\n)(?:#{1,6} |\*\*)[^\n]{1,70})${CLOSE}\??\*{0,2} {0,4}(?=\r?\n)`],
  ["labelled", String.raw`\r?\n[-=]{3,80}(?=\r?\n)`],
  ["stated", `${CLOSE}${ASIDE}(?:${VERB}(?: ?:|,? )|:(?!:)| =(?= ?["'])| (?:-{1,2}>?|[–—→]) )`],
  ["stated", `${CLOSE} ?(?:${CHINESE}{0,8}?[是为為成はが는은]了?:?|${CHINESE}{1,6}:)`],
  ["adjacent", String.raw`${CLOSE}(?: ?,\s{0,20}(?=${QUOTE})| ?\((?=["'])|[ \t]{1,40}|(?=\r?\n)|(?<=[^\0-\x7f]))`],
  ["adjacent", String.raw` \((?=[^\s)]{1,200}\))`],
];
const PATTERNS = LINKS.map(([tie, source]) => ({ tie, pattern: new RegExp(source, "iy") }));

/** Each way to read what follows a name that ends at `position`, the firmest first. */
export function* readLinks(text: string, position: number): Generator<Link> {
  for (const { tie, pattern } of PATTERNS) {
    const link = matchAt(pattern, text, position)?.[0];
    if (link !== undefined) yield { end: position + link.length, text: link, tie };
  }
}
