import { QUOTE } from "./links.ts";
import { hasRandomPart, isRandom, lookOf, mixesDigits } from "./look.ts";
import { matchAt } from "./text.ts";

export interface Value {
  start: number;
  end: number;
  text: string;
  isQuoted: boolean;
  /** What came between the link and the value: spaces, a new line, a code fence, `Bearer `, `Secret::new(`. */
  opening: string;
}

/** A value is judged by this much of it, so that a flood of names costs little. */
const JUDGED_LENGTH = 200;
const OPENING = new RegExp(
  [
    String.raw`[ \t]{0,40}(?:(?:!!|&)\w{1,40} |string\(\d{1,4}\) )?(?:[|>][+-]?(?=\r?\n))?`,
    String.raw`(?:(?:\r?\n|\\n)[\s>]{0,40}(?:\x60{3}\w{0,12}\s{1,40})?(?:- )?)?`,
    String.raw`(?:<!\[CDATA\[|<code>|\*\*(?=\w)|\x60{3}|\[\s{0,40}(?=${QUOTE})|(?:new )?[\w:.]{1,40}\((?=["'])|[bruLN@](?=["']))?`,
    `(?<quote>"""|'''|${QUOTE})?`,
    "(?:(?:bearer|basic|token|bot|apikey|ntlm|negotiate|ssws)(?: |%20)(?=[^\\s]{6}))?",
  ].join(""),
  "iy",
);
/**
 * What ends a value with no quotes. A `;`, `&` or `,` does so only before the next `name=`, and a quote only before
 * punctuation, because a password may hold any of them.
 */
const BARE_END =
  /[\s\u2010-\u2021\u2e80-\uffff]|[;&,](?:amp;)?(?:[A-Za-z][a-z_.-]{0,30}){1,3}(?: [A-Za-z]{2,12}){0,2}=(?![=\s]|$)|\\*["'`](?![A-Za-z\d])|,\\*["']|<\/|<br|\]\]>|\\[nr](?![a-z\d]{1,3}\b)|%26|\[redacted/;
/** YAML's `|` or `>`, and the indentation of the lines that it quotes. */
const BLOCK_SCALAR = /^ *[|>][+-]?\r?\n( +)$/;
const MEMBER_OR_CALL = /^[&*!@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:$|!?[([<{](?:$|[\w"'$&*:)\]]))/;

export function readValue(text: string, position: number, limit = JUDGED_LENGTH): Value {
  const opening = matchAt(OPENING, text, position);
  const start = position + (opening?.[0].length ?? 0);
  const quote = opening?.groups?.quote;
  const rest = text.slice(start, start + limit);
  const indent = BLOCK_SCALAR.exec(opening?.[0] ?? "")?.[1];
  const quoted = quote ? quotedLength(rest, quote) : indent ? blockLength(rest, indent) : undefined;
  const length = quoted ?? bareLength(rest);
  return {
    start,
    end: start + length,
    text: rest.slice(0, length),
    isQuoted: quoted !== undefined,
    opening: opening?.[0] ?? "",
  };
}

/** Where a secret ends, however long it is, with the lines that it was wrapped onto and the rest of its list. */
export function readToEnd(text: string, position: number): Array<{ start: number; end: number }> {
  let value = readValue(text, position);
  for (let limit = JUDGED_LENGTH * 4; value.text.length > limit / 8; limit *= 4)
    value = readValue(text, position, limit);
  const spans = [{ start: value.start, end: value.end }];
  const form = formOf(value.text);
  for (let next = readFollower(text, value.end, form); next; next = readFollower(text, next.end, form))
    spans.push(next);
  return spans;
}

const FOLLOWER = new RegExp(
  String.raw`(?<gap>(?:${QUOTE})?(?: ?[,+]\s{0,40}| ?\\?\r?\n[ \t>]{0,40}(?:- )?| )(?:${QUOTE})?)(?<value>[\w+/.-]{4,16000}={0,2})(?=$|[\s,\]\\"'\x60])(?!\\*["']?\s?[:=])`,
  "y",
);

/** The codes in a list are alike: `8231-5512` and `9921-0034` both have the form `0000-0000`. */
function formOf(value: string): string {
  return value.replace(/[A-Za-z\d]/g, "0");
}

function readFollower(text: string, position: number, form: string): { start: number; end: number } | undefined {
  const { gap, value } = matchAt(FOLLOWER, text, position)?.groups ?? {};
  if (!gap || !value) return undefined;
  const look = lookOf(value.slice(0, JUDGED_LENGTH));
  // The last line of wrapped Base64 can be too short to look random.
  const isSecret =
    (look === "random" && value.length >= 12) ||
    (look === "hex" && gap !== " ") ||
    (/\n/.test(gap) && /^[A-Za-z\d+/]+=+$/.test(value) && value.length % 4 === 0 && !/^[A-Z]+=|^[a-z]+=/.test(value));
  const isAlike = value.length >= 8 && formOf(value) === form && /\d.*\d/.test(value) && look !== "stand-in";
  const start = position + gap.length;
  return isSecret || isAlike ? { start, end: start + value.length } : undefined;
}

/** Whether a value with no quotes is an expression, such as `self.token` or `getpass()`. */
export function isCode({ text, isQuoted }: Value): boolean {
  if (isQuoted || !/[.:>([<{]/.test(text) || !MEMBER_OR_CALL.test(text) || hasRandomPart(text)) return false;
  if (/[#%^@]|[+*&!?=][^\w.]/.test(text) || isRandom(text)) return false;
  return !mixesDigits(text) || /^(?:self|this|process|os|env|config|settings|var)\.|[)\]]$|[([]["']/.test(text);
}

function quotedLength(rest: string, quote: string): number | undefined {
  const line = quote.endsWith('"""') || quote.endsWith("'''") ? rest : (rest.split("\n", 1)[0] ?? "");
  for (let index = line.indexOf(quote); index >= 0; index = line.indexOf(quote, index + 1)) {
    // SQL and YAML double a quote that is part of the value.
    if (quote === "'" && index > 0 && line[index + 1] === "'") index++;
    else if (line[index - 1] !== "\\") return index;
  }
  return undefined;
}

function blockLength(rest: string, indent: string): number {
  const end = rest.search(new RegExp(`\\r?\\n(?!${indent})`));
  return end < 0 ? rest.length : end;
}

function bareLength(rest: string): number {
  const stop = rest.search(BARE_END);
  let length = stop < 0 ? rest.length : stop;
  const value = rest.slice(0, length);
  // The punctuation of the sentence or code around it is not part of the value.
  const hasOpener = /[([{<]/.test(value);
  while (length > 0 && (hasOpener ? /[.,;:]/ : /[.,;:)\]}>|]/).test(value.charAt(length - 1))) length--;
  return /\w\*\*$/.test(value.slice(length - 3, length)) ? length - 2 : length;
}
