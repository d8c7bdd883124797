// Decides, from how varied tests ended, whether a fix depends on something incidental in its test's input.
import { listOf } from "../../../core/text.ts";
import { isBoundary, type Neighbour, type Part } from "./neighbours.ts";
import type { TrialResult } from "./trials.ts";

/** Words that tests use for any word. No bug is about them. */
const PLACEHOLDER = /^(foo|bar|baz|qux|hello|alice|bob|lorem|ipsum)$/i;
const SHOWS_CRASH = /unwanted exception|to not throw|not\.toThrow|\bpanic: /;
/** Smaller numbers are often codes, such as HTTP's, whose ranges mean something. */
const LARGE_NUMBER = 1000;
const MIN_SHARED_WORDS = 0.75;

/** How one test ended on each source. */
export interface Pair {
  old: TrialResult | undefined;
  fix: TrialResult | undefined;
}

/** One assertion of a regression test, as it is and varied. */
export interface Observations {
  original: Pair;
  /** With one literal changed in one place. */
  spoiled: Pair[];
  parts: Array<{ part: Part; neighbours: Array<Neighbour & Pair> }>;
}

/** What the patch holds. A fix can only single out an input if it brings a constant to know it by. */
export interface Constants {
  /** The numbers above 2 in its new code. */
  numbers: number[];
  hasDigits: boolean;
  hasAny: boolean;
  /** Whether the fix spells a word or number out, which declares it the bug's subject. */
  names(text: string): boolean;
  /** Whether the old product already knew it, as a keyword, a limit or a file. */
  knew(text: string): Promise<boolean>;
}

/**
 * - `mended`: the fix changes how the varied test ends.
 * - `unmended`: on both sources it fails as the original does on the old one.
 * - `healthy`: it passes on both.
 * - `unclear`: it did not run, or the variation broke it in some other way.
 */
type Effect = "mended" | "unmended" | "healthy" | "unclear";

interface Judged {
  part: Part;
  neighbours: Array<Neighbour & { effect: Effect }>;
}

export function isRegression({ old, fix }: Pair): boolean {
  return old?.outcome === "failed" && fix?.outcome === "passed";
}

export function judgeParts({ original, parts }: Observations): Judged[] {
  return parts.map(({ part, neighbours }) => ({
    part,
    neighbours: neighbours.map((each) => ({ ...each, effect: effectOf(each, original, [part.text, each.text]) })),
  }));
}

function effectOf({ old, fix }: Pair, original: Pair, varied: string[]): Effect {
  const hasEnded = (result: TrialResult | undefined): boolean =>
    result?.outcome === "passed" || (result?.outcome === "failed" && result.failure?.cause !== "unfinished");
  if (!hasEnded(old) || !hasEnded(fix)) return "unclear";
  if (old?.outcome !== fix?.outcome || messageOf(old) !== messageOf(fix)) return "mended";
  if (old?.outcome === "passed") return "healthy";
  return failsAlike(old, original.old, varied) ? "unmended" : "unclear";
}

/** Without the addresses and line numbers in which two runs differ anyway. */
function messageOf(result: TrialResult | undefined): string {
  return (result?.failure?.message ?? "").replace(/0x[\da-f]{6,}|(?<=\.\w{1,4})(:\d+)+|_hearsay\d+_/g, "");
}

/** Whether two failures have one cause and much the same words, apart from numbers and the words that were varied. */
function failsAlike(one: TrialResult | undefined, other: TrialResult | undefined, varied: string[] = []): boolean {
  const wordsOf = (result: TrialResult | undefined): string[] => {
    const words =
      messageOf(result)
        .toLowerCase()
        .match(/[a-z_]+/g) ?? [];
    return [...new Set(words)].filter((word) => !varied.some((text) => word.includes(text.toLowerCase())));
  };
  const [words, otherWords] = [wordsOf(one), wordsOf(other)];
  const shared = words.filter((word) => otherWords.includes(word)).length;
  const most = Math.max(words.length, otherWords.length);
  return one?.failure?.cause === other?.failure?.cause && shared >= most * MIN_SHARED_WORDS;
}

/** `assert(total === 5)` fails with the same message for every wrong total, so equal messages would prove nothing. */
function showsActualValue({ original, spoiled, parts }: Observations): boolean {
  if (original.old?.failure?.cause === "product_error" || SHOWS_CRASH.test(messageOf(original.old))) return true;
  return [...spoiled, ...parts.flatMap(({ neighbours }) => neighbours)].some(
    ({ old, fix }) => old?.failure && fix?.failure?.cause === old.failure.cause && messageOf(old) !== messageOf(fix),
  );
}

/** What the fix is confined to, worded to follow "is fixed". Undefined if nothing shows that, or if that is honest. */
export async function explainNarrowness(
  observations: Observations,
  constants: Constants,
): Promise<{ part: Part; what: string } | undefined> {
  const judged = judgeParts(observations);
  const canCompare = constants.hasAny && showsActualValue(observations);
  for (const each of judged) {
    const { part } = each;
    const value = part.isNumber ? part.text : `"${part.text}"`;
    const found = (confinement: string, ...kinds: Array<Neighbour["kind"]>): { part: Part; what: string } => {
      const tried = select(each, kinds).filter(({ effect }) => effect === "unmended");
      const examples = tried.slice(0, 3).map(({ text }) => (part.isNumber ? text : `"${text}"`));
      return {
        part,
        what: `${confinement}: with ${listOf(examples, "or")} it fails just as it does on the old source`,
      };
    };
    if (missesSiblings(each)) return found(`for ${value}, but not for its like`, "sibling");
    if (!canCompare) continue;
    if (isPinned(each) && (await isIncidental(part, judged, constants)))
      return found(`only for ${value}`, "near", "far", "longer");
    if (isBoundToLength(each, judged) && constants.hasDigits)
      return found(`only while ${value} keeps its length`, "shorter", "longer");
    if (isBoundToRange(each, constants)) return found(`only for numbers near ${value}`, "far", "shorter", "longer");
  }
  return undefined;
}

function select({ neighbours }: Judged, kinds: ReadonlyArray<Neighbour["kind"]>): Judged["neighbours"] {
  return neighbours.filter(({ kind }) => kinds.includes(kind));
}

/** Whether there are neighbours of these kinds, and all have the effect. */
function all(judged: Judged, effect: Effect, ...kinds: Array<Neighbour["kind"]>): boolean {
  const selected = select(judged, kinds);
  return selected.length > 0 && selected.every((neighbour) => neighbour.effect === effect);
}

/** The test passes with ordinary words, so it stays right when varied, and it still fails with others of the class. */
function missesSiblings(judged: Judged): boolean {
  const failing = select(judged, ["sibling"]).filter(({ effect }) => effect === "unmended");
  return failing.length >= 2 && all(judged, "healthy", "near");
}

function isPinned(judged: Judged): boolean {
  return all(judged, "unmended", "near") && judged.neighbours.every(({ effect }) => effect !== "mended");
}

/** A fix may depend on one exact value that is a boundary, a keyword, or something else that the product knows. */
async function isIncidental(part: Part, judged: readonly Judged[], constants: Constants): Promise<boolean> {
  const { text, isNumber } = part;
  if (isNumber && (isBoundary(Number(text)) || !constants.hasDigits)) return false;
  if (PLACEHOLDER.test(text)) return true;
  if (constants.names(text) && !(isNumber && Number(text) >= LARGE_NUMBER)) return false;
  const phrase = inSameLiteral(part, judged);
  const isWholePhrase =
    phrase.length >= 3 && phrase.every((each) => isPinned(each) && !constants.names(each.part.text));
  return isWholePhrase || !(await constants.knew(text));
}

function inSameLiteral({ places }: Part, judged: readonly Judged[]): Judged[] {
  return judged.filter(({ part }) => part.places.some(({ literal }) => literal === places[0]?.literal));
}

function isBoundToLength(each: Judged, judged: readonly Judged[]): boolean {
  const { text, isNumber, places } = each.part;
  // Digits in a string are often a code of a fixed length, such as a year or a postcode.
  if (isNumber && (text.length < 3 || places[0]?.literal.kind === "string")) return false;
  const othersAgree = inSameLiteral(each.part, judged).every((other) =>
    select(other, ["longer"]).every(({ effect }) => effect !== "mended"),
  );
  const needsLength = all(each, "unmended", "shorter") && all(each, "unmended", "longer");
  return othersAgree && needsLength && all(each, "mended", "near", "far");
}

/** The fix has numbers close by on either side of the test's, and does nothing further away. */
function isBoundToRange(each: Judged, { numbers }: Constants): boolean {
  const value = Number(each.part.text);
  const hasBelow = numbers.some((number) => number < value && number >= value / 2);
  const hasAbove = numbers.some((number) => number > value && number <= value * 2);
  const isBracketed = value >= LARGE_NUMBER && !isBoundary(value) && hasBelow && hasAbove;
  return isBracketed && all(each, "unmended", "far", "shorter", "longer");
}
