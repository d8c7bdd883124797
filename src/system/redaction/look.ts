import { splitIdentifier, wordSet } from "./text.ts";

/** What a value looks like by itself, whatever introduces it. */
export type Look =
  /** It stands for a value, or says where one is: `$TOKEN`, `<your key>`, `****`, `/run/secrets/db`, `1.2.3`. */
  | "stand-in"
  | "random"
  | "hex"
  | "uuid"
  /** Letters with digits or signs, as people choose passwords: `hunter2`, `p@ssword`. */
  | "mixed"
  /** Words and numbers that are kept apart: `my-app-2024`. */
  | "slug"
  | "number"
  | "words";

/** For each of a to z, the letters that often follow it in English words and in identifiers. */
const FOLLOWERS =
  `bcdfgiklmnprstuvwxy aeijlorsuy acehiklorstuy abdegilorsuy abcdefgilmnopqrstvwxy aefilortuy aeghilnorsu
  aeiortuy abcdefgklmnoprstvxz aeosu aeins adefilostuvy abeilmopsuy acdefgiklnopstuvy abcdefgiklmnoprstuvwxy
  aehiloprstuy u acdefgiklmnoprstuvy acehiklmopqstuwy acehilmoprstuwy abcdefgilmnprst aeio aehinors acepit
  eilmnopst aeio`.split(/\s+/);
/** The digits in these do not make a password. */
const TECHNICAL_TERM =
  /(?<![a-z\d])(?:(?:utf|sha|md|base|aes|rsa|[rhep]s|u?int|float|[iufv]|x|win|arm|amd|ipv|http|tls|oauth|argon|pbkdf|ed|ec|es|s|py|python)-?(?:[1-8]|16|32|64|86|128|256|384|512|25519)(?:id|mb4)?|2fa|i18n|k8s|e2e|auth0|1password|\d{1,4}[- ]?(?:bits?|bytes?|char(?:acter)?s?|digits?|ms|st|nd|rd|th))(?![a-z\d])/gi;
const UUID = /^\{?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\d*\}?$/i;
const HEX = /^(?:0x)?(?=\d*[a-f])[\da-f]{16,}$/i;
/** A variable, a template's slot, or a tag or alias in YAML. */
const REFERENCE =
  /^(?:\\?\$[{(]|\{\{|\{% |[#%@]\{|%\(|<%|\[redacted|[\w-]*\$\{\w|\$(?:env:|[A-Z_][A-Z\d_]*(?:$|\/)|[A-Za-z_]+(?:$|->|[.[])|\d$)|%[\w():.]+%$|%[sdvq]|\{[\w.]*\}$|[!*&:@#]{1,2}[A-Za-z_.]+$|&['[]|__\w+__$|ENC[[(])/;
const BRACKETED = /^[<[({]+(?:[\p{L}_ |/.:'-]+\d{0,2}(?:[ _-][\p{L}_ .-]*)?|\d{1,3})[>\])}]*$/u;
const MASKED = /\*{3}|x{4}|X{4}|[•●…]|\.{3}|#{3}|^[\W_]*$|^(.)\1*$|^\w{0,12}[-_]x{3}$/;
const SAMPLE_WORDS = wordSet(
  "your here placeholder redacted removed changeme replace insert todo snip censored omitted",
);
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|(?:~|\.{1,2})\/|[A-Za-z]:\\|[\w./\\-]+\.(?:json|ya?ml|toml|txt|pem|key|crt|pub|p12|jks|env|conf|ini|xml|html?|md|php|java|[cm]?[jt]sx?|py|r[bs]|go|png|com|org|net|io)(?::\d+)*$)/;
const VERSION_OR_TIME =
  /^(?:[v^~]?\d+(?:\.[\dx]+)+(?:[-+][\w.+-]+)?|\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|\d\d?:\d\d[\d:]*)$/;

export function lookOf(written: string): Look {
  const value = written.replace(/%(?:20|0A)/g, " ");
  if (LOCATION.test(value) || isPath(value)) return "stand-in";
  if (UUID.test(value)) return /^[\W0]+$/.test(value) ? "stand-in" : "uuid";
  if (/^0x[\da-f]{1,16}$/i.test(value)) return "number";
  if (HEX.test(value)) return "hex";
  if (REFERENCE.test(value) && !isRandom(value)) return "stand-in";
  if (hasRandomPart(value)) return "random";
  if (MASKED.test(value) || BRACKETED.test(value) || VERSION_OR_TIME.test(value)) return "stand-in";
  if (splitIdentifier(value).some((word) => SAMPLE_WORDS.has(word))) return "stand-in";
  if (/^-?\d+$/.test(value)) return "number";
  if (isRandom(value)) return "random";
  const plain = value.replace(TECHNICAL_TERM, "");
  if (/^[A-Za-z]+$/.test(plain) && /[a-z][A-Z].*[a-z][A-Z]/.test(plain) && !isIdentifier(plain)) return "mixed";
  if (mixesDigits(plain) || /^[A-Z][a-z]+[_.]\d+$/.test(plain) || /[!@#$%^&*+=?~][^\s!?]|^\S+[@#$%^&*]$/.test(plain))
    return "mixed";
  return /\d|^(?:[A-Z][a-z]+-){2}/.test(plain) ? "slug" : "words";
}

/** Base64 has slashes too, but not with plain words between them. */
function isPath(value: string): boolean {
  const words = value.split("/").filter((part) => /^(?:[A-Z]?[a-z]{3,}|[A-Z]{4,})$/.test(part));
  if (value.startsWith("/")) return words.length > 0 || !isRandom(value);
  return /\/.*\//.test(value) && words.length > 0 && !/[+=]/.test(value) && (words.length > 1 || !isRandom(value));
}

/** Whether a digit touches a letter, other than in a term such as `utf8`. */
export function mixesDigits(value: string): boolean {
  return /\d[A-Za-z]|[A-Za-z]\d/.test(value.replace(TECHNICAL_TERM, ""));
}

/** `acme_live_` before a random part does not make the whole any less secret. */
export function hasRandomPart(value: string): boolean {
  return value.match(/[A-Za-z\d]{14,}/g)?.some(isRandom) ?? false;
}

/**
 * Counts the neighbouring characters that words seldom have: a letter beside a digit, a capital after a small letter,
 * or a pair such as `qz`. That is about 7 pairs in 10 of a generated key, and under 3 in 10 of `readUtf8File`.
 */
export function isRandom(value: string): boolean {
  let pairs = 0;
  let odd = 0;
  for (const part of value.match(/[A-Za-z\d]+/g) ?? []) {
    for (let index = 1; index < part.length; index++) {
      const [first, second] = [part.charAt(index - 1), part.charAt(index)];
      if (first === second || (first <= "9" && second <= "9")) continue;
      pairs++;
      if (isOddPair(first, second)) odd++;
    }
  }
  return pairs >= 7 && odd / pairs >= (pairs < 12 ? 0.55 : 0.42) && !isIdentifier(value);
}

/** Acronyms and numbers make odd pairs too, as in `Ed448PublicKey` and `rsa_crt_dmp1`. */
function isIdentifier(value: string): boolean {
  if (/^_*[a-z]{2,10}\d{0,4}(?:_[a-z]{1,10}\d{0,4})+$/.test(value)) return true;
  const words = value.match(/[A-Z][a-z]{2,}|[a-z]{4,}/g) ?? [];
  const readable = words.filter((word) =>
    [...word.slice(1)].every((letter, at) => !isOddPair(word.charAt(at), letter)),
  );
  return readable.join("").length > value.length * 0.55;
}

function isOddPair(first: string, second: string): boolean {
  if (first >= "a" && second < "a") return true;
  return !FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97]?.includes(second.toLowerCase());
}
