// What the way in which a name and a value are set out on the page says about them.
import type { Link, Tie } from "./links.ts";
import { followsUser, isEnvironmentVariable, type Name } from "./names.ts";
import { matchAt } from "./text.ts";
import type { Value } from "./values.ts";

/** A comment, the next cell, the next flag or the next label ends a line too. */
const END_OF_LINE = /[ \t*`]{0,40}(?:$|[\r\n|#<]|\\n| --?\w|,? [A-Z]?[a-z]{2,12}: )/y;
const END_OF_CLAUSE = /$|[\r\n\u3000-\uffff]|[.,;!)](?:\s|$)| (?:and|but|so|if)\b/y;
const STARTS_SETTING = /(?:^|\n|\b(?:ENV|set|setx|setenv|define|with|WITH)|login \S+) *$/;
/** A call that only holds its argument, as in a program's debug output. */
const WRAPPER = /\b(?:Some|Optional|String|Secret(?:Str|String)?)(?:::new|::from|\.of)?\(/;
const CHINESE_OR_JAPANESE = /^[\u3000-\uffff]/;

/** The link's tie, made firmer or looser by the layout. Undefined if the value is not the name's at all. */
export function tieOf(text: string, name: Name, link: Link, value: Value): Tie | undefined {
  if (value.opening.includes("\n")) return tieAcrossLines(text, link, value);
  // The argument of `getenv("…")` is a name, but that of a call which we do not know may be the secret.
  if (value.opening.includes("(") && !WRAPPER.test(value.opening)) return "adjacent";
  if (link.tie === "labelled" && value.isQuoted && !value.opening.includes("`")) return "assigned";
  return link.tie === "adjacent" && /^[ \t]+$/.test(link.text) ? tieAcrossSpace(name, value) : link.tie;
}

/** The next line holds the value only if it holds nothing else, since `password:` at a prompt is followed by anything. */
function tieAcrossLines(text: string, link: Link, value: Value): Tie | undefined {
  const isBlockOrElement = /^[ \t]*[|>]/.test(value.opening) || link.text.endsWith(">");
  if (isBlockOrElement) return "assigned";
  const isNextSetting = /^[\w.-]+=[^=]/.test(value.text) || text[value.end] === ":";
  if (isNextSetting || !(value.isQuoted || matchAt(END_OF_LINE, text, value.end))) return undefined;
  if (link.tie === "adjacent") return link.text.trim() === "" ? undefined : "adjacent";
  const isPrompt = /[:=]/.test(link.text) && !link.text.includes("*") && !value.isQuoted;
  return isPrompt ? "stated" : link.tie;
}

/** Flags, SQL, Dockerfiles and many config files assign with a space. */
function tieAcrossSpace(name: Name, value: Value): Tie {
  const isFlag = name.text.startsWith("-");
  const isSetting = isFlag || STARTS_SETTING.test(name.lead);
  if (value.isQuoted) return isSetting || isEnvironmentVariable(name) ? "assigned" : "stated";
  // A plain "Password" at the start of a line more often starts a sentence.
  const isTechnical = isFlag || /_|^\w+pass$/.test(name.text) || /login \S+\s+$/.test(name.lead);
  return isSetting && isTechnical && !value.text.startsWith("-") ? "labelled" : "adjacent";
}

/** Whether a plain word is set out as a value. In code it would be a variable, and in a sentence just the next word. */
export function standsAlone(text: string, name: Name, value: Value, tie: Tie): boolean {
  // `secret: db-credentials` names a secret that is kept elsewhere.
  if (name.kind === "secret" && !/^[a-z]{10,}$/.test(value.text)) return false;
  const next = text.charAt(value.end);
  if (tie === "assigned") {
    const isVariable = value.opening.startsWith(" ") && (next === ";" || /^[a-z]+[_A-Z]/.test(value.text));
    return !isVariable && next !== "," && next !== ")";
  }
  if (value.isQuoted && tie === "stated") return true;
  const isLogin = followsUser(name) || CHINESE_OR_JAPANESE.test(name.text);
  if (tie === "stated") {
    const isOwn = isLogin || /\b(?:my|our|admin|root|wi-?fi) (?:\w+ )?$/i.test(name.lead);
    return isOwn && !value.opening.includes("\n") && matchAt(END_OF_CLAUSE, text, value.end) !== null;
  }
  const isLabel = isLogin || name.text.startsWith("-") || /(?:^|\n)[^A-Za-z\n]*(?:\w+ ){0,2}$/.test(name.lead);
  const endsLine = matchAt(END_OF_LINE, text, value.end) !== null || CHINESE_OR_JAPANESE.test(next);
  return isLabel && (value.isQuoted || endsLine);
}
