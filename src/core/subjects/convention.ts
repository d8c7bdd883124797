import { saysRelease } from "../commit-messages.ts";
import { groupBy } from "../lists.ts";

/** How a project writes the subjects of its commits. */
export interface Convention {
  /** `fix(parser): …`, `parser: …`, `[parser] …`, or no prefix. */
  style: "conventional" | "area" | "bracket" | "plain";
  /** The share of conventional subjects that name a scope. */
  scoped: number;
  /** The scopes or areas in use. */
  areas: string[];
  /** Where the prefix names the kind of change and no area, as `BUG: ` and `[FIX] ` do. */
  kinds: { bug?: string; feature?: string };
  isCapitalised: boolean;
  /** Squashed pull requests end in `(#12)`. */
  hasPullNumber: boolean;
}

export interface ParsedSubject {
  style: Convention["style"];
  area?: string;
  description: string;
}

const FEWEST_SUBJECTS = 2;
const CONVENTIONAL =
  /^(?:fix|feat|docs?|style|refactor|perf|tests?|build|ci|chore|revert|types|deps|release)(?:\(([^()]{1,40})\))?!?: +(.*)/;
const AREA = /^([\w@][\w./@,*{}-]{0,40}(?:, [\w./-]{1,30}){0,3}): +(.*)/;
const BRACKET = /^\[([^\][]{1,40})\]:? *(.*)/;
/** A ticket's number belongs to one change, so it is no area. */
const TICKET = /^(?:[a-z]+-\d+|#?\d+)$/i;
const GENERATED = /^(?:Merge |Revert "|Bump |Initial commit$)/i;
const BUG = /^(?:bug|fix|bugfix|fixed)$/i;
const FEATURE = /^(?:feat|feature|enh|add|added|new)$/i;

export function parseSubject(subject: string): ParsedSubject {
  for (const [style, pattern] of [
    ["conventional", CONVENTIONAL],
    ["bracket", BRACKET],
    ["area", AREA],
  ] as const) {
    const [whole, area, description = ""] = subject.match(pattern) ?? [];
    if (whole) return area && TICKET.test(area) ? { style: "plain", description } : { style, area, description };
  }
  return { style: "plain", description: subject };
}

/** A prefix is the convention if at least half of the subjects have one of its style. */
export function learnConvention(subjects: readonly string[]): Convention {
  const written = subjects.filter((subject) => !GENERATED.test(subject) && !saysRelease(subject));
  const parsed = written.map(parseSubject);
  const style = findStyle(parsed);
  const typical = parsed.filter((subject) => subject.style === style);
  const areas = typical.flatMap(({ area }) => area ?? []);
  const kind = (word: RegExp): string | undefined => {
    const uses = style === "conventional" ? [] : areas.filter((area) => word.test(area));
    return uses.length * 20 >= typical.length ? commonest(uses) : undefined;
  };
  const starting = (letter: RegExp): number => typical.filter(({ description }) => letter.test(description)).length;
  const lowerCase = starting(/^\p{Ll}/u);
  return {
    style,
    scoped: areas.length / (typical.length || 1),
    areas: [...new Set(areas)],
    kinds: { bug: kind(BUG), feature: kind(FEATURE) },
    isCapitalised: lowerCase < FEWEST_SUBJECTS && style === "plain" ? true : starting(/^\p{Lu}/u) > lowerCase,
    hasPullNumber: written.filter((subject) => /\(#\d+\)$/.test(subject)).length * 2 > written.length,
  };
}

function findStyle(parsed: readonly ParsedSubject[]): Convention["style"] {
  const uses = (style: Convention["style"]): number => parsed.filter((subject) => subject.style === style).length;
  const isUsual = (amount: number): boolean => amount >= FEWEST_SUBJECTS && amount * 2 >= parsed.length;
  // Nobody writes `feat: …` by chance, so in a new project one is enough.
  if (parsed.length === 1 && uses("conventional") === 1) return "conventional";
  // `docs: …` and `test: …` fit both styles.
  if (isUsual(uses("conventional") + uses("area")))
    return uses("conventional") > uses("area") ? "conventional" : "area";
  return isUsual(uses("bracket")) ? "bracket" : "plain";
}

/** Of those that tie, the first. */
export function commonest(words: readonly string[]): string | undefined {
  return [...groupBy(words, (word) => word).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
