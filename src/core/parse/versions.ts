/** The version in a tag, such as `@acme/utf8@2.0.0-rc.1`, `s3/v1.2.0` or `curl-8_5_0`. */
export interface Version {
  /** All that comes before the first number: `@acme/utf8@`, `s3/v`, `curl-`. */
  prefix: string;
  /** The package or product that the prefix names. It is empty for a prefix such as `v` or `release-`. */
  name: string;
  /** The version as a registry spells it: `2.0.0-rc.1`, `8.5.0`. */
  text: string;
  numbers: number[];
  /** False for a date or a single number, which many tags that are no release also end in. */
  isDotted: boolean;
  /** One of `STAGES`, or `FINAL`. */
  stage: number;
  /** The numbers in the suffix, which order `rc.9` before `rc.10`, and `1.1.1a` before `1.1.1w`. */
  counters: number[];
}

const LONGEST = 200;

const UNKNOWN_STAGE = -1;
const FINAL = 5;
/** The words for each stage before the final one, earliest first. */
const STAGES = [
  "dev|snapshot|nightly|canary|next|trial|experimental|insiders?|0\\.\\d{14}|\\d{14}",
  "alpha|a",
  "beta|b",
  "preview|pre|milestone|m|ea",
  "rc|cr|c",
].map((words) => new RegExp(`^[-._~ ]?(${words})(?![a-z])`));

/**
 * SemVer lets any suffix mark a pre-release, so it is the final ones that are listed: Maven's `.Final` and `-jre`,
 * PEP 440's `.post1`, OpenSSH's `p1` and Jetty's `.v20231009`.
 */
const FINAL_SUFFIX =
  /^([-._]?(final|release|ga|stable|lts|esr|jre\d*|android|post\.?\d*)|[._]?(p|pl|sp|sr|u)\d+|\.v\d{8})?$/;
/** The `w` of OpenSSL 1.1.1w and the `a` of tmux 3.3a. With a number, as in `1.0a1`, a letter is a stage. */
const PATCH_LETTER = /^z?[a-z]$/;
/** What may follow a whole date: a time of day, or a count of that day's releases. */
const AFTER_DATE = /^([-._t]\d+)+z?$/;
const DATE = /^(19|20)\d\d([-._]?)(0\d|1[0-2])\2[0-3]\d$/;

/** The ways to write the numbers, likeliest first. A name may have digits too, as in `log4j-2.17.0` or `md-5-v0.10`. */
const NUMBERS = [
  /(?<=(^|[-_ ])v?)\d+(\.\d+)+/,
  /(?<!\d)\d+(\.\d+)+/,
  /(?<!\d)(19|20)\d\d-\d\d-\d\d(?!\d)/,
  /(?<=(^|[-_. ])v?)\d+(_\d+)+/,
  /(?<=(^|[-_. ])v?)\d+(-\d+)+/,
  /(?<=(^|[-_. ])v?)\d+/,
  /(?<!\d)\d+/,
];
/** Tried first, so that the start of `v1-rc.1.2` or `REL9_6_1` is not taken for a name. */
const LEADING_NUMBERS = /(?<=^(v|rel))\d+(?=[-._]?(alpha|beta|rc))|(?<=^rel)\d+(_\d+)+/;
const NO_NAME = /^(v|ver|version|r|rel|releases?|tags?|stable)?$/i;
/** A prefix such as `nightly-` or `app-beta/` makes a pre-release of any version. */
const CHANNEL = /^(dev|pre|preview|test|staging)$|(^|[-_/])(nightly|canary|snapshot|alpha|beta|rc|pre-?release)$/i;

/** Undefined for a tag that is no version, such as `vendor-sync`, `v8-upgrade` or `v2.x`. */
export function parseTag(tag: string): Version | undefined {
  const parts = tag.length > LONGEST ? undefined : split(tag);
  if (!parts || /^\.x\b/i.test(parts.suffix)) return undefined;
  const version = toVersion(parts);
  const isLoneNumber = version.numbers.length === 1 && !DATE.test(parts.digits);
  const isHash = isPreRelease(version) && /^[\da-f]+$/.test(parts.suffix);
  return isLoneNumber && (isHash || version.stage === UNKNOWN_STAGE) ? undefined : version;
}

export function isPreRelease({ stage }: Version): boolean {
  return stage !== FINAL;
}

/** `core@`, `core==` and `core/v` are how packages are tagged, while `core-` may be any product's name. */
export function namesPackage({ prefix }: Version): boolean {
  return /(@v?|==|\/v)$/.test(prefix);
}

/** Negative, zero or positive as `a` comes before, with or after `b`. Names are not compared. */
export function compareVersions(a: Version, b: Version): number {
  return compareNumbers(a.numbers, b.numbers) || Math.sign(a.stage - b.stage) || compareNumbers(a.counters, b.counters);
}

/**
 * Negative, zero or positive as the version that someone `reported` comes before, at or after a `release` tag. It is
 * undefined where nobody can tell: "latest", a build number, another package's version, or "2.1" against 2.1.3.
 */
export function compareToRelease(reported: string, release: string): number | undefined {
  const [ours, theirs] = [parseTag(release), parseReported(reported)];
  if (!ours || !theirs || (ours.numbers.length === 1) !== (theirs.numbers.length === 1)) return undefined;
  if (isOtherPackage(theirs, ours)) return undefined;
  const stated = theirs.numbers.length;
  const order = compareNumbers(theirs.numbers, ours.numbers.slice(0, stated));
  if (order !== 0) return order;
  if (ours.numbers.slice(stated).some((number) => number > 0)) return undefined;
  // In a report, an unknown suffix may as well be a platform or a distribution's revision, as in `1.2.3-1ubuntu1`.
  if (theirs.stage === UNKNOWN_STAGE && ours.stage !== UNKNOWN_STAGE) return undefined;
  return compareVersions(theirs, ours);
}

function isOtherPackage(theirs: Version, ours: Version): boolean {
  const [a, b] = [theirs, ours].map(({ name }) => name.toLowerCase().split(/[/ ]/).at(-1));
  return namesPackage(theirs) && Boolean(a && b) && a !== b;
}

/** People write more than a tag does: "2.0 beta 3", "1.2.3 (build 45) on macOS 14.1". */
function parseReported(written: string): Version | undefined {
  const text = written.slice(0, LONGEST).trim();
  const words = text.split(/[\s(),;]+/);
  const dotted = words.findIndex((word) => /\d\.\d/.test(word));
  const word = words[dotted]?.replace(/(?<=\d\.\d+)\/.*|\.$/, "");
  if (word === undefined) return parseTag(text.replaceAll(" ", "-"));
  const [, stage = ""] =
    words
      .slice(dotted + 1)
      .join(" ")
      .match(/^((?:alpha|beta|rc|preview|dev|nightly)\b ?\d*|rc\d+)/i) ?? [];
  const parts = split(word + stage);
  return parts && toVersion(parts);
}

interface Parts {
  prefix: string;
  digits: string;
  suffix: string;
}

function split(tag: string): Parts | undefined {
  const afterPackage = tag.search(/[^@/=]*$/);
  const rest = tag.slice(afterPackage).replace(/\+.*/, "").toLowerCase();
  const found = [LEADING_NUMBERS, ...NUMBERS].map((pattern) => pattern.exec(rest)).find((match) => match !== null);
  if (!found) return undefined;
  const start = afterPackage + found.index;
  return { prefix: tag.slice(0, start), digits: found[0], suffix: tag.slice(start + found[0].length) };
}

function toVersion({ prefix, digits, suffix }: Parts): Version {
  const label = prefix.replace(/((^|[-_./@= ])v)?[-_./@= ]*$/i, "");
  const isChannel = !prefix.includes("@") && CHANNEL.test(label);
  const isDate = DATE.test(digits);
  const numbers = numbersIn(digits);
  const tail = suffix.replace(/\+.*/, "").toLowerCase();
  // A lone number and a letter is more often a hash, except for a year, as in the time zone database's 2024a.
  const isLettered = PATCH_LETTER.test(tail) && (numbers.length > 1 || /^(19|20)\d\d$/.test(digits));
  const isFinal = isLettered || FINAL_SUFFIX.test(tail) || (isDate && AFTER_DATE.test(tail));
  const stage = isFinal ? FINAL : STAGES.findIndex((words) => words.test(tail));
  return {
    prefix,
    name: NO_NAME.test(label) ? "" : label.replace(/^releases?[-_/]|[-_/]releases?$/i, ""),
    text: (isDate ? digits : digits.replace(/[-_]/g, ".")) + suffix,
    numbers,
    isDotted: numbers.length > 1 && !isDate,
    stage: isChannel && isFinal ? 0 : stage,
    counters: isLettered ? [...tail].map((letter) => letter.charCodeAt(0)) : numbersIn(tail),
  };
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}

function compareNumbers(a: number[], b: number[]): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const order = Math.sign((a[index] ?? 0) - (b[index] ?? 0));
    if (order !== 0) return order;
  }
  return 0;
}
