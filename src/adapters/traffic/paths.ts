import { METHODS, type Use } from "./findings.ts";

export const ID = "{id}";

const MAX_SEGMENTS = 32;
const MAX_WORD_LENGTH = 40;
const ORIGIN = /^(?:[a-z][a-z\d+.-]{0,20}|\{[^/]{0,60}\}):\/\/[^/?#]*/i;
/** An extension, or a custom verb as in `/orders/42:cancel`. */
const ENDING = /(?<=.)(?:\.(?:[a-z]{2,5}|woff2|mp[34]|webmanifest)|:[a-z][a-zA-Z]{1,20})$/;
const KNOWN_EXTENSION =
  /^\.(?:json|xml|csv|html?|php|aspx?|jsp|do|pdf|txt|zip|xlsx?|rss|atom|ics|ya?ml|[cm]?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)$/;
/** Words that hold a digit and are no id. */
const NUMBERED_WORD = /^(?:v\d{1,2}(?:(?:alpha|beta)\d?)?|oauth[12]|2fa|s3|ec2|i18n|k8s|b2[bc]|ipv[46]|saml2|3ds)$/i;

/** The path of a URL or request target, without origin, query or fragment. */
export function extractPath(target: string): string | undefined {
  const rest = target.replace(ORIGIN, "");
  const path = rest.split(/[?#]/, 1)[0] ?? "";
  if (path.startsWith("/")) return path;
  return path === "" && rest !== target ? "/" : undefined;
}

export function splitPath(path: string): string[] {
  return path.split("/", MAX_SEGMENTS).filter((segment) => segment !== "");
}

/** Anything that is not plain words counts as an id, so that an unforeseen kind of id is replaced too. */
function isPlainWords(text: string): boolean {
  if (text.length > MAX_WORD_LENGTH * 2) return false;
  return text.split(/[-_]/).every((word) => NUMBERED_WORD.test(word) || isWord(word));
}

function isWord(word: string): boolean {
  if (word.length > MAX_WORD_LENGTH || !/^\.?[a-zA-Z]*$/.test(word) || /^[a-f]{8,}$/i.test(word)) return false;
  // Random letters change case often, and run long without a vowel.
  return (word.match(/[A-Z]/g)?.length ?? 0) <= 1 + word.length / 5 && !/[^aeiouy]{7}/i.test(word);
}

/** Masks an id in a segment: `42.json` becomes `{id}.json`, and `orders;jsessionid=1` becomes `orders`. */
export function maskSegment(raw: string): string {
  const segment = raw.split(";", 1)[0] ?? "";
  if (isPlainWords(segment) || /^v\d{1,2}\.\d{1,2}$/.test(segment)) return segment;
  const ending = ENDING.exec(segment)?.[0] ?? "";
  const isCustomVerb = ending.startsWith(":") && /^[\w-]+:\w+$/.test(segment);
  if (!isCustomVerb && !KNOWN_EXTENSION.test(ending.toLowerCase())) return ID;
  const stem = segment.slice(0, -ending.length);
  return (isPlainWords(stem) ? stem : ID) + ending;
}

/** The name of a table, queue or job, with ids and email addresses replaced by `{id}`. */
export function maskName(name: string): string {
  return name
    .slice(0, 120)
    .replace(/\s+/g, " ")
    .replace(/[^ /]*@[^ /]*/g, "0")
    .replace(/[^ ./:]+/g, (word) => (isPlainWords(/^[A-Z_-]+$/.test(word) ? word.toLowerCase() : word) ? word : ID));
}

export function toHttpUse(
  method: string,
  target: string,
  status: number | undefined,
  signedIn: boolean,
): Use | undefined {
  const path = extractPath(target);
  const verb = method.toUpperCase();
  if (path === undefined || !METHODS.includes(verb)) return undefined;
  return {
    method: verb,
    path: `/${splitPath(path).map(maskSegment).filter(Boolean).join("/")}`,
    status,
    failed: status !== undefined && status >= 500,
    signedIn: signedIn || status === 401,
  };
}
