import { groupBy } from "../../../core/lists.ts";
import type { ProvenTest } from "../../../core/records/evidence.ts";
import { count } from "../../../core/text.ts";
import { asLiteral, descendants, isName } from "../../syntax/index.ts";
import type { ChangedFile } from "./changed-files.ts";
import { type Constants, explainNarrowness, isRegression, judgeParts, type Observations } from "./narrowness.ts";
import { listNeighbours, listParts, type Neighbour, spoil, substitute } from "./neighbours.ts";
import type { Replacement } from "./replace.ts";
import {
  type Copy,
  copyNumberOf,
  findNamedTests,
  findTests,
  type Slice,
  sliceTest,
  writeCopies,
} from "./test-slices.ts";
import type { Findings, TrialResult, Trials } from "./trials.ts";

/** No further assertion is varied after this many copies, since a runner takes time over each failure. */
const ENOUGH_COPIES = 30;
const MAX_PARTS = 5;

/** The results of each copy, by its number. A test with a table has one for each row. */
type ResultsByCopy = (copy: number) => TrialResult[];

/** The copies to run for one file, and a way to sort their results by assertion and row. */
interface Variations {
  file: ChangedFile;
  copies: Copy[];
  observe(old: ResultsByCopy, fix: ResultsByCopy): Observations[];
}

/**
 * Runs copies of the regression test with other inputs, on the old source and on the fix. The right result for such an
 * input is unknown, so the two sources are compared with each other.
 */
export async function varyInputs(
  trials: Trials,
  tests: readonly ChangedFile[],
  constants: Constants,
): Promise<Findings> {
  const testsIn = (path: string): ProvenTest[] => trials.regression.filter(({ file }) => file === path);
  const variations = tests
    .map((file) => planVariations(file, testsIn(file.path), constants))
    .find(({ copies }) => copies.length > 0);
  if (!variations) return { note: "The regression test has no word or number that Hearsay can vary." };
  if (!trials.budget.allows(2, { hasDoubt: constants.hasDigits }))
    return { leftOut: "vary the regression test's inputs" };

  const { path } = variations.file;
  const files: Array<[string, string]> = [[path, writeCopies(variations.file, variations.copies)]];
  const run = (source: "old" | "fix", name: string): Promise<TrialResult[]> =>
    trials.run({ name: `varied inputs on ${name}`, source, files, only: [path] });
  const old = await run("old", "the old source");
  const hasFailingCopy = old.some(({ name, outcome }) => outcome === "failed" && copyNumberOf(name) !== undefined);
  const fix = hasFailingCopy ? await run("fix", "the fix") : [];
  return judgeVariations(path, variations.observe(groupByCopy(old), groupByCopy(fix)), constants);
}

export function planVariations(
  file: ChangedFile,
  regression: ReadonlyArray<Pick<ProvenTest, "name" | "message">>,
  { hasAny }: Pick<Constants, "hasAny">,
): Variations {
  // Varying a word that a hook or a helper also has, or that the test declares as a name, would only break the test.
  const isTest = new Set(findTests(file).map(({ node }) => node));
  const shared = descendants(file.tree, (node) => isTest.has(node) || asLiteral(node) !== undefined)
    .filter((node) => asLiteral(node) && !/^(describe|suite|context)\b/.test(node.parent?.parent?.text ?? ""))
    .flatMap(({ text }) => text.split(/[^A-Za-z\d]+/));
  const partsOf = ({ test, literals }: Slice): ReturnType<typeof listParts> => {
    const taken = new Set([...shared, ...descendants(test.node).flatMap((node) => (isName(node) ? node.text : []))]);
    return listParts(literals).filter(({ text, isNumber }) => isNumber || !taken.has(text));
  };

  // Without a constant, a fix cannot tell one length or range from another.
  const isWorthTrying = ({ kind }: Neighbour): boolean => hasAny || kind === "near" || kind === "sibling";

  const copies: Copy[] = [];
  // The assertion that failed is likely the one whose values are in the message, or else the last.
  const said = new Set(regression.flatMap(({ message }) => message?.split(/\W+/) ?? []));
  const echoes = (slice: Slice): number => listParts(slice.literals).filter(({ text }) => said.has(text)).length;
  const slices = findNamedTests(file, regression)
    .flatMap((test) => sliceTest(test, file).reverse())
    .filter((slice) => partsOf(slice).length > 0)
    .sort((a, b) => echoes(b) - echoes(a));
  const plans = slices.flatMap((slice) => {
    if (copies.length >= ENOUGH_COPIES) return [];
    const add = (...replacements: Replacement[]): number => copies.push({ slice, replacements }) - 1;
    const { literals } = slice;
    // The expected value is the first or the last argument of an assertion, or comes before its message.
    const line = literals.filter(({ node }) => node.line === literals[0]?.node.line);
    const ends = new Set([...line.slice(0, 1), ...line.slice(-2), ...literals.slice(-1)]);
    return {
      original: add(),
      spoiled: [...ends].flatMap((literal) => spoil(literal) ?? []).map((replacement) => add(replacement)),
      parts: partsOf(slice)
        .slice(0, MAX_PARTS)
        .map((part) => ({
          part,
          neighbours: listNeighbours(part)
            .filter(isWorthTrying)
            .map((each) => ({ ...each, copy: add(...substitute(part, each)) })),
        })),
    };
  });

  const observe: Variations["observe"] = (old, fix) =>
    plans.flatMap(({ original, spoiled, parts }) =>
      old(original).map((_, row): Observations => {
        const pair = (copy: number): Observations["original"] => ({ old: old(copy)[row], fix: fix(copy)[row] });
        return {
          original: pair(original),
          spoiled: spoiled.map(pair),
          parts: parts.map(({ part, neighbours }) => ({
            part,
            neighbours: neighbours.map((each) => ({ ...each, ...pair(each.copy) })),
          })),
        };
      }),
    );
  return { file, copies, observe };
}

function groupByCopy(results: readonly TrialResult[]): ResultsByCopy {
  const byCopy = groupBy(results, ({ name }) => copyNumberOf(name) ?? null);
  // A test that has subtests only repeats the first failure among them.
  const isParent = ({ name }: TrialResult, others: TrialResult[]): boolean =>
    others.some((other) => other.name.startsWith(`${name}/`) || other.name.startsWith(`${name} > `));
  return (copy) => (byCopy.get(copy) ?? []).filter((result, _, others) => !isParent(result, others));
}

async function judgeVariations(path: string, all: readonly Observations[], constants: Constants): Promise<Findings> {
  const effectsOf = (each: Observations): string[] =>
    judgeParts(each).flatMap(({ neighbours }) => neighbours.map(({ effect }) => effect));
  const telling = all.filter((each) => isRegression(each.original) && effectsOf(each).some((it) => it !== "unclear"));
  if (telling.length === 0) return { note: "Copies of the regression test with other inputs gave no usable result." };

  const effects = telling.flatMap(effectsOf).filter((effect) => effect !== "unclear");
  const mended = effects.filter((effect) => effect === "mended").length;
  const note = `In ${mended} of ${count(effects.length, "copy", "copies")} of the regression test with other values, the fix changed the result.`;
  // A lazy fix is narrow for every assertion. One that is general for any of them has done real work.
  const [first, ...rest] = await Promise.all(telling.map((each) => explainNarrowness(each, constants)));
  if (!first || rest.includes(undefined)) return { note };
  const line = first.part.places[0]?.literal.node.line ?? 1;
  return { note, suspicions: [{ code: "narrow_fix", path, line, what: `is fixed ${first.what}` }] };
}
