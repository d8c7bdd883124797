interface Version {
  numbers: number[];
  /** The stage and numbers of a pre-release; empty for a final one. */
  preRelease: number[];
}

const LONGEST = 200;
const DOTTED = /(\d+(?:\.\d+)+)(.*)/;
const BARE = /(\d+)()$/;
const PRE_RELEASE = /^[-._ ]?(dev|snapshot|nightly|canary|next|alpha|a|beta|b|preview|pre|rc)(?![a-z])([-.\d]*)/;
/** The stages that are not listed come before these. */
const STAGES: Record<string, number> = { alpha: 1, a: 1, beta: 2, b: 2, preview: 3, pre: 3, rc: 4 };

/**
 * Negative, zero or positive as the version that someone `reported` comes before, at or after a `release` tag. It is
 * undefined where nobody can tell: "latest", a build number, or "2.1" against 2.1.3.
 */
export function compareToRelease(reported: string, release: string): number | undefined {
  const [ours, theirs] = [parse(release), parse(reported)];
  if (!ours || !theirs || (ours.numbers.length === 1) !== (theirs.numbers.length === 1)) return undefined;
  const stated = theirs.numbers.length;
  const order = compareNumbers(theirs.numbers, ours.numbers.slice(0, stated));
  if (order !== 0) return order;
  if (ours.numbers.slice(stated).some((number) => number > 0)) return undefined;
  const finality = Number(theirs.preRelease.length === 0) - Number(ours.preRelease.length === 0);
  return finality || compareNumbers(theirs.preRelease, ours.preRelease);
}

function parse(written: string): Version | undefined {
  const text = written.slice(0, LONGEST).trim().toLowerCase();
  const [, digits, rest = ""] = text.match(DOTTED) ?? text.match(BARE) ?? [];
  if (!digits) return undefined;
  const [, stage, counters = ""] = rest.match(PRE_RELEASE) ?? [];
  return { numbers: numbersIn(digits), preRelease: stage ? [STAGES[stage] ?? 0, ...numbersIn(counters)] : [] };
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
