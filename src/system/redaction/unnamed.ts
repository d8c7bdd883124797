import { hasRandomPart, isRandom, lookOf } from "./look.ts";
import { findNames } from "./names.ts";
import type { Finding } from "./rules.ts";
import { splitIdentifier, textBefore, wordSet } from "./text.ts";

/** Most reports have nothing like this, and need no closer look. */
const SIGN_OF_RANDOM = /(?:\d[A-Za-z]|[a-z][A-Z]{2})[A-Za-z\d]{4}/;
/** A word by itself, and not part of a path, a link or a longer symbol. */
const LONG_WORD =
  /(?<![^\s"'`([{=:,;|*>\u2e80-\uffff])[\w+/~-]{20,4000}(?:\.[\w-]{6,4000}){0,4}={0,2}(?=$|[\s"'`)\]}|*,;<\\\u2e80-\uffff]|[.!?](?:\s|$))/g;
/** Random text that one of these introduces is an id, a hash or data. */
const HARMLESS =
  wordSet(`id ids uid uuid guid ulid cuid nanoid cid hash hashes digest checksum sum sha md integrity etag
  fingerprint thumbprint commit revision rev build nonce cursor base encoded data trace request req ray correlation ref
  reference public pub publishable pk rsa ed ecdsa nistp address tx transaction order invoice ticket customer document doc
  video channel playlist file folder bucket object name symbol class boundary page continuation cache idempotency version
  h user project job run task event message device node state challenge site sitekey`);
/** With no name nearby, shorter text is more often an id, and longer text is more often data. */
const SHORTEST_ALONE = 24;
const LONGEST_ALONE = 200;

/** Random text that no name is tied to: it is a secret if one is spoken of nearby, or if nothing explains it. */
export function findUnnamedSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  if (!SIGN_OF_RANDOM.test(text)) return findings;
  for (const { 0: word, index: start } of text.matchAll(LONG_WORD)) {
    const look = isRandom(word.slice(0, 200)) ? lookOf(word.slice(0, 200)) : undefined;
    if (look !== "random" && look !== "hex") continue;
    const end = start + word.length;
    const before = textBefore(text, start, 100);
    if (isExplained(word, before)) continue;
    const after = text.slice(end, end + 100);
    const isSecret =
      look === "hex" ? isPresented(before, after) : isSpokenOf(word, before, after) || isAlone(word, before, after);
    if (isSecret) findings.push({ start, end, name: "secret" });
  }
  return findings;
}

function isExplained(word: string, before: string): boolean {
  // Compilers' symbols, hashes that name their kind, and ids that say what they identify, such as `cus_…`.
  if (
    /^_+[A-Z]|^sha\d+-|^Qm\w{44}$|^(?:[a-z]{2,10}[_-]){1,2}[A-Za-z\d]{10,30}$|^pk_|^AAAA[BCE]|^H4sI|\/[\da-f]{32}/.test(
      word,
    )
  )
    return true;
  if (/[?&;][\w-]+=$|W\/"$/.test(before)) return true;
  const introduction = splitIdentifier(before.slice(-40)).filter(
    (each) => !/^(?:\d+|is|was|the|key|token)$/.test(each),
  );
  return HARMLESS.has(introduction.at(-1) ?? "");
}

/** Hashes are everywhere, so hexadecimal digits count only after a sentence such as "Here is my API key, please look:". */
function isPresented(before: string, after: string): boolean {
  const sentence =
    /[^\n.]*:\s*["'`]*\s*$/.exec(before)?.[0] ?? /^["'`]? is (?:my|our|the) [\w ]{1,20}/.exec(after)?.[0];
  return [...findNames(sentence ?? "")].some(
    ({ kind, lead }) => kind === "secret" || (kind === "token" && /\bmy $/i.test(lead)),
  );
}

function isSpokenOf(word: string, before: string, after: string): boolean {
  const kinds = [...findNames(`${before} ${after.slice(0, 50).split("\n", 1)[0]}`)].map(({ kind }) => kind);
  if (kinds.includes("secret") || kinds.includes("password") || before.includes("[redacted: API key]")) return true;
  return hasBothCases(word) && kinds.some((kind) => kind !== "session" && kind !== "pin");
}

/** Ids and hashes are mostly in one case. */
function hasBothCases(word: string): boolean {
  return /[a-z].*[a-z]/.test(word) && /[A-Z].*[A-Z]/.test(word);
}

function isAlone(word: string, before: string, after: string): boolean {
  // Lines of Base64 above or below it make it part of a certificate or a file.
  const isInBlock = /(?:[\w+/]{40}|-----)\s+$/.test(before) || /^\s+(?:[\w+/]{40}|-----)/.test(after);
  const isText = /^[ -~\s]+$/.test(Buffer.from(word, "base64").toString("latin1"));
  return (
    /\d/.test(word) &&
    word.length >= SHORTEST_ALONE &&
    word.length <= LONGEST_ALONE &&
    hasRandomPart(word) &&
    hasBothCases(word) &&
    !isInBlock &&
    !isText
  );
}
