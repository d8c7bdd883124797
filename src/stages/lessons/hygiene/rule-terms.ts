import { stemmer } from "stemmer";

const NEGATION = /\b(never|not|no|avoid|without|cannot)\b|n['’]t\b|禁止|避免|不要|不得|不可|不能|不应|不應|切勿/giu;
const PREFERENCE = /,? \b(?:instead of|rather than|over|not|never)\b /i;
const FILLER = new Set(
  `a an the to of in on at for and or is are be been it its that this with by from do does must should shall always
  every each all any please you we ensure make sure prefer use`
    .split(/\s+/)
    .map(stemmer),
);
const ORDER = ["before", "after"].map(stemmer);
const SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

/** A rule as the stems of its words, for comparing it with another. */
export interface RuleTerms {
  terms: Set<string>;
  isNegative: boolean;
  /** For "use X instead of Y", the terms of X and those of Y. */
  sides: [Set<string>, Set<string>] | undefined;
}

function stemmedTerms(text: string): Set<string> {
  const plain = text
    .toLowerCase()
    .replace(/\b(don|doesn|mustn|shouldn|can|won)['’]t\b/g, " ")
    .replace(NEGATION, " ");
  const words = [...SEGMENTER.segment(plain)].filter(({ isWordLike }) => isWordLike);
  return new Set(words.map(({ segment }) => stemmer(segment)).filter((term) => !FILLER.has(term)));
}

export function parseRule(rule: string): RuleTerms {
  const [preferred = "", rejected] = rule.split(PREFERENCE);
  const [wanted, unwanted] = [stemmedTerms(preferred), stemmedTerms(rejected ?? "")];
  return {
    terms: stemmedTerms(rule.replace(/\b(instead of|rather than)\b/gi, "")),
    isNegative: (rule.match(NEGATION)?.length ?? 0) % 2 === 1,
    sides: wanted.size > 0 && unwanted.size > 0 ? [wanted, unwanted] : undefined,
  };
}

function difference(terms: Set<string>, others: Set<string>): string[] {
  return [...terms].filter((term) => !others.has(term));
}

/** The share of all their terms that two rules have in common. */
export function similarity(a: RuleTerms, b: RuleTerms): number {
  const alone = difference(a.terms, b.terms).length;
  return (a.terms.size - alone) / (b.terms.size + alone || 1);
}

/** Whether two rules that are worded alike ask for opposite things. */
export function contradict(a: RuleTerms, b: RuleTerms): boolean {
  if (a.sides && b.sides) {
    const rejects = ([, unwanted]: Set<string>[], [wanted, alsoUnwanted]: Set<string>[]): boolean =>
      [...(unwanted ?? [])].some((term) => wanted?.has(term) && !alsoUnwanted?.has(term));
    return rejects(a.sides, b.sides) && rejects(b.sides, a.sides);
  }
  const differences = [difference(a.terms, b.terms), difference(b.terms, a.terms)];
  const bothDifferIn = (test: (term: string) => boolean): boolean => differences.every((terms) => terms.some(test));
  if (bothDifferIn((term) => /^\d/.test(term))) return a.isNegative === b.isNegative;
  return (a.isNegative !== b.isNegative) !== bothDifferIn((term) => ORDER.includes(term));
}

/** Whether each rule has a term that the other lacks, as with one rule for settings and one for sessions. */
export function eachHasOwnTerm(a: RuleTerms, b: RuleTerms): boolean {
  return difference(a.terms, b.terms).length > 0 && difference(b.terms, a.terms).length > 0;
}
