// Finds the lines by which a patch changes what an old test expects.
import type { FileLine } from "../../../core/parse/diff.ts";
import type { ChangedExpectation } from "../../../core/records/evidence.ts";
import { redactSecrets } from "../../../system/redaction/index.ts";
import type { ObservedTest } from "../results.ts";
import type { Edit, TestEdits } from "./index.ts";
import { isRow } from "./survival.ts";
import type { TestCode } from "./test-code.ts";

const MAX_LINES = 12;
const MAX_LINE_LENGTH = 300;

/** What became of an old test. */
export interface Rewrite {
  /** Its new version, unless it was deleted. */
  successor: ObservedTest | undefined;
  edits: Edit[];
  /** The edits are in the test's own code, and not only in what it uses. */
  isOwn: boolean;
}

/** `test` is the old test as it ran on the fix. `patched` is the one of the same id among the patch's tests. */
export function findRewrite(
  test: ObservedTest,
  { patched, gained }: { patched: ObservedTest | undefined; gained: readonly ObservedTest[] },
  source: TestEdits,
): Rewrite {
  const code = source.oldCode(test);
  const inFile = source.edits.filter(({ file }) => file === test.file);
  const own = code ? inFile.flatMap((edit) => clipToOld(edit, code)) : [];
  const isWhole =
    code && !isRow(test, code) && own.some((edit) => clipToOld(edit, { ...code, dependencies: [] }).length > 0);
  const others = source.edits.filter((edit) => !inFile.includes(edit));
  const edits = isWhole ? own : pickMostRelated(test, [...(code ? own : inFile), ...others], inFile);

  const successor = patched ?? findSuccessor(test, edits, gained, source);
  const newCode = successor && source.newCode(successor);
  const clipped = edits.map((edit) => {
    if (!code || (!own.some(({ line }) => line === edit.line) && !isWhole)) return edit;
    return { ...edit, added: successor ? edit.added.filter(({ after }) => !newCode || isIn(newCode, after)) : [] };
  });
  const shown = clipped.filter(({ removed, added }) => removed.length + added.length > 0);
  if (successor && newCode && successor.file !== test.file) shown.push(asAdded(test.file, newCode));
  return { successor, edits: shown, isOwn: Boolean(isWhole) };
}

function isIn({ declaration, dependencies }: TestCode, at = 0): boolean {
  return [declaration.node, ...dependencies].some(({ line, endLine }) => line <= at && at <= endLine);
}

/** The part of an edit that concerns a test. An insertion has to be inside it, or at the end of its body. */
function clipToOld(edit: Edit, code: TestCode): Edit[] {
  if (edit.removed.length === 0) return isIn(code, edit.line) && isIn(code, edit.line - 1) ? [edit] : [];
  const removed = edit.removed.filter(({ before }) => isIn(code, before));
  return removed.length > 0 ? [{ ...edit, removed }] : [];
}

function asAdded(file: string, { declaration: { node } }: TestCode): Edit {
  const added = node.text.split("\n").map((text): FileLine => ({ kind: "added", text }));
  return { file, heading: "", line: 0, removed: [], added };
}

/** For a row, a snapshot or a fixture: the edits whose old text has most in common with the test's name and failure. */
function pickMostRelated({ name, failure }: ObservedTest, likely: Edit[], fallback: Edit[]): Edit[] {
  const [named, failed] = [wordsOf(name), wordsOf(failure?.message ?? "")];
  const rewrites = (edits: Edit[]): Edit[] => edits.filter(({ removed }) => removed.length > 0);
  const edits = [rewrites(likely), rewrites(fallback), likely, fallback].find(({ length }) => length > 0) ?? [];
  return pickBest(edits.flatMap(splitIntoRows), ({ file, heading, removed, added }) => {
    const [old, now] = [wordsOf(textOf(removed)), wordsOf(textOf(added))];
    const place = wordsOf(`${file} ${heading}`);
    return 2 * countShared(named, new Set([...old, ...place])) + countShared(failed, old) + countShared(failed, now);
  });
}

/** Neighbouring rows of a table come as one edit. Each old line is paired with the new one that is most like it. */
function splitIntoRows(edit: Edit): Edit[] {
  const { removed, added } = edit;
  const isTable = removed.length > 1 && removed.every(({ text }) => /^\s*[[({].*[\])}],?\s*$/.test(text));
  if (!isTable || removed.length * added.length > 100_000) return [edit];
  return removed.map((row) => {
    const likeness = ({ text }: FileLine): number => [...row.text].findIndex((letter, at) => letter !== text[at]);
    return { ...edit, removed: [row], added: pickBest(added, likeness).slice(0, 1) };
  });
}

/** The new test that stands where the old one stood, or has its name, and calls the same code. */
function findSuccessor(
  test: ObservedTest,
  edits: readonly Edit[],
  gained: readonly ObservedTest[],
  source: TestEdits,
): ObservedTest | undefined {
  const namesOf = (code?: TestCode): Set<string> => new Set(code?.steps.flatMap(({ names }) => names));
  const oldNames = namesOf(source.oldCode(test));
  const added = edits.flatMap((edit) => (edit.file === test.file ? edit.added : []));
  const candidates = gained.filter((other) => {
    if (other.name === test.name) return true;
    const code = other.file === test.file && source.newCode(other);
    if (!code) return false;
    const isThere =
      code.declaration.node.text === source.oldCode(test)?.declaration.node.text ||
      added.some(({ after }) => isIn(code, after));
    return isThere && countShared(oldNames, namesOf(code)) >= oldNames.size * 0.75;
  });
  const [words, written] = [wordsOf(test.name), wordsOf(textOf(added))];
  const likeness = ({ name }: ObservedTest): number => {
    const own = wordsOf(name);
    return (countShared(own, words) + countShared(own, written)) / (own.size + 1);
  };
  return pickBest(candidates, likeness)[0];
}

export async function describeRewrite(
  { id, file: testFile }: ObservedTest,
  { edits }: Rewrite,
  kind: ChangedExpectation["kind"],
): Promise<ChangedExpectation> {
  const file = edits[0]?.file ?? testFile;
  const shown = edits.filter((edit) => edit.file === file);
  const before = await excerpt(shown.flatMap(({ removed }) => removed));
  return { id, file, kind, before, after: await excerpt(shown.flatMap(({ added }) => added)) };
}

async function excerpt(lines: readonly FileLine[]): Promise<string> {
  // A secret is removed before the text is cut, since half of one is no longer recognised.
  const all = (await redactSecrets(textOf(lines))).split("\n").filter((text) => text.trim());
  const kept = all.slice(0, MAX_LINES);
  const indent = Math.min(...kept.map((text) => text.search(/\S/)));
  const cut = kept.map((text) => text.slice(indent).trimEnd());
  const capped = cut.map((text) => (text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text));
  return [...capped, ...(all.length > MAX_LINES ? ["…"] : [])].join("\n");
}

function textOf(lines: readonly FileLine[]): string {
  return lines.map(({ text }) => text).join("\n");
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}]+/gu));
}

function countShared(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return [...one].filter((word) => other.has(word)).length;
}

function pickBest<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const top = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  return items.filter((_, index) => scores[index] === top);
}
