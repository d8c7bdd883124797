// Finds the secrets that a name introduces. The vaguer the name, and the looser its tie to the value, the more the value
// itself has to look like a secret.
import { standsAlone, tieOf } from "./layout.ts";
import { type Link, readLinks, TIES, type Tie } from "./links.ts";
import { type Look, lookOf } from "./look.ts";
import { findNames, isEnvironmentVariable, type Kind, type Name } from "./names.ts";
import { isRemark } from "./ordinary-words.ts";
import type { Finding } from "./rules.ts";
import { matchAt, textBefore } from "./text.ts";
import { isCode, readToEnd, readValue, type Value } from "./values.ts";

/** For each kind of name, the loosest tie at which a value of each look is a secret. */
const NEEDED: Record<Kind, Partial<Record<Look, Tie>>> = {
  password: {
    random: "adjacent",
    hex: "adjacent",
    uuid: "adjacent",
    mixed: "adjacent",
    slug: "stated",
    number: "stated",
    words: "stated",
  },
  secret: {
    random: "adjacent",
    hex: "adjacent",
    uuid: "adjacent",
    mixed: "stated",
    slug: "labelled",
    number: "labelled",
    words: "labelled",
  },
  token: { random: "adjacent", hex: "adjacent", uuid: "stated", mixed: "stated" },
  login: { random: "adjacent", hex: "labelled" },
  session: { random: "adjacent", hex: "assigned" },
  key: { random: "adjacent" },
  pin: { random: "stated", mixed: "stated", slug: "stated", number: "adjacent" },
};
const SHORTEST: Record<Kind, number> = { password: 4, secret: 6, token: 8, login: 12, session: 16, key: 16, pin: 3 };

/** A code in groups, such as `abcd efgh ijkl mnop`. */
const GROUPS = /[A-Za-z\d]{3,6}(?: [A-Za-z\d]{3,6}){1,11}(?![\w-])/y;
const REST_OF_LINE = /[^\s<|#"'`](?:[^\n\r<|#"`\\]{0,240}[^\s<|#"'`\\])?(?= *(?:$|[\r\n<|#]))/y;

const VALUE_FIRST = /(?:- |\{\s*|<[\w-]+ )["']?value["']? ?[:=](?= ?\S+\s+["']?(?:name|key)["']? ?[:=] ?["']?$)/i;
const USER_AND_PASSWORD = /(?![\w-]+\.\w+\/)[\w.@+-]{2,64}(?::| ?\/ ?| and )(?!\/)/y;

export function findNamedSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const name of findNames(text)) {
    if (name.start < (findings.at(-1)?.end ?? 0)) continue;
    const earlier = readEarlierValue(text, name);
    if (earlier) findings.push({ start: earlier.start, end: earlier.end, name: noteFor(name) });
    for (const link of readLinks(text, name.end)) {
      const spans = readSecret(text, name, link);
      for (const span of spans) findings.push({ ...span, name: noteFor(name) });
      if (spans.length > 0) break;
    }
  }
  return findings;
}

/** Whether a value of this look is a secret, under a name of this kind. */
export function isSecretLook(kind: Kind, value: string, tie: Tie): boolean {
  const needed = value.length >= SHORTEST[kind] && NEEDED[kind][lookOf(value)];
  return needed ? TIES.indexOf(tie) >= TIES.indexOf(needed) : false;
}

function noteFor({ kind, text }: Name): string {
  if (/^(?:(?:proxy-)?authorization|bearer)$/i.test(text)) return "credentials";
  return kind === "password" ? "password" : "secret";
}

function readSecret(text: string, name: Name, link: Link): Array<{ start: number; end: number }> {
  const value = readValue(text, link.end);
  // Most names stand in a sentence or in code, before a plain word, so this much is settled first.
  if (
    value.text === "" ||
    (link.tie === "adjacent" && name.kind !== "password" && /^[A-Za-z]?[a-z]{0,9}$/.test(value.text))
  )
    return [];
  const tie = tieOf(text, name, link, value);
  if (!tie) return [];
  const spaced = value.isQuoted || tie === "adjacent" ? undefined : readSpacedSecret(text, name, value, tie);
  if (spaced) return [{ start: value.start, end: value.start + spaced.length }];
  if (name.kind === "login" || /\b(?:user(?:name)?|login|id) ?(?:\/|and|&) ?$/i.test(name.lead)) {
    const user = matchAt(USER_AND_PASSWORD, text, value.start)?.[0];
    const password = user && readValue(text, value.start + user.length);
    if (password && !isCode(password) && isSecretLook("password", password.text, "adjacent"))
      return readToEnd(text, value.start + user.length);
  }
  return isSecret(text, name, link, value, tie) ? readToEnd(text, link.end) : [];
}

/** The value of a pair that gives it first: `{"value": "…", "name": "API_KEY"}`. */
function readEarlierValue(text: string, name: Name): Value | undefined {
  if (!/(?:name|key)["']? ?[:=] ?["']?$/i.test(name.lead)) return undefined;
  const before = textBefore(text, name.start, 260);
  const pair = VALUE_FIRST.exec(before);
  const value = pair && readValue(text, name.start - before.length + pair.index + pair[0].length);
  return value && isSecretLook(name.kind, value.text, "assigned") && lookOf(value.text) !== "words" ? value : undefined;
}

function isSecret(text: string, name: Name, link: Link, value: Value, tie: Tie): boolean {
  if (!isSecretLook(name.kind, value.text, tie) || isCode(value)) return false;
  // After a mere space, `--target=x86` and `size=10` are the next argument.
  if (tie === "adjacent" && /^-|^[A-Z]?[a-z_-]+(?:[A-Z][a-z]+)?=(?:[^=]|$)|^[)\]}]/.test(value.text)) return false;
  const look = lookOf(value.text);
  // In `["password", "address2"]`, the name is only one of a list.
  if (tie === "adjacent" && link.text.includes(",") && look === "mixed" && !isEnvironmentVariable(name)) return false;
  // Nobody writes a remark as a block of several lines.
  if (value.text.includes("\n")) return true;
  if (name.kind === "pin") return tie !== "adjacent" || value.text.length >= 4;
  if (
    value.text.includes(" ") &&
    (name.kind === "password" || name.kind === "secret" ? isRemark(value.text, true) : look !== "random")
  )
    return false;
  if (look !== "words") return true;
  const isSetting = isEnvironmentVariable(name) || /^[;?&]$/.test(name.lead.slice(-1));
  const isLiteral =
    tie === "assigned" && (value.isQuoted || link.text.endsWith(">") || (isSetting && link.text === "="));
  return !isRemark(value.text, isLiteral) && (isLiteral || standsAlone(text, name, value, tie));
}

/** A passphrase or a code in groups, which has spaces in it but no quotes around it. */
function readSpacedSecret(text: string, name: Name, value: Value, tie: Tie): string | undefined {
  if (text[value.end] !== " " || !["password", "secret", "pin"].includes(name.kind)) return undefined;
  const groups = matchAt(GROUPS, text, value.start)?.[0].split(" ") ?? [];
  const uneven = groups.findIndex((group) => group.length !== groups[0]?.length);
  const code = (uneven < 0 ? groups : groups.slice(0, uneven)).join(" ");
  if (code.includes(" ") && (code.length >= 14 || /^[\d ]+$/.test(code)) && !isRemark(code, false)) return code;
  const line = matchAt(REST_OF_LINE, text, value.start)?.[0] ?? "";
  const words = line.split(" ").length;
  // In an env file the value is the rest of the line, but in a shell a command follows it.
  const isEnvLine = isEnvironmentVariable(name) && /(?:^|\n)$/.test(name.lead) && text[name.end] === "=";
  if (isEnvLine && lookOf(value.text) === "words" && /^[a-z]+(?: [a-z\d]+)+$/i.test(line) && value.opening === "")
    return line;
  const isPhrase = name.kind === "password" && /^[A-Za-z\d -]+$/.test(line) && words >= (tie === "assigned" ? 2 : 3);
  // In "I copied the password from old Android phone", the words after it are the sentence's own.
  if (tie === "stated" && !/ is:? ?$/.test(textBefore(text, value.start, 5))) return undefined;
  return isPhrase && lookOf(value.text) === "words" && !isRemark(line, false) ? line : undefined;
}
