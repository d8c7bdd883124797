// An old test that passes on the fix has not been broken. These rules ask whether the patch's tests still check the same.
import { languageOf } from "../../syntax/index.ts";
import { lookUpTest, type ObservedTest, withOutcome } from "../results.ts";
import type { SuiteRuns } from "../suite-runs.ts";
import type { TestEdits } from "./index.ts";
import { asksLess, isStepIn, listAssertions, listLostRows, type TestCode } from "./test-code.ts";

/** The share of a renamed test's statements, calls or title that has to remain. */
const SHARE_KEPT = 0.75;

type Runs = Pick<SuiteRuns, "before" | "after" | "green" | "red" | "affectedFiles" | "edits">;

/** The tests that run with the patch under a name that the base lacks. */
export function listGainedTests({ before, green }: Runs): ObservedTest[] {
  return [...green.results.tests.values()].filter(({ id, outcome }) => outcome !== "skipped" && !before.tests.has(id));
}

export class Survival {
  readonly #runs: Runs;
  readonly #edits: TestEdits;
  readonly #gained: ObservedTest[];
  /** The old tests that passed, and whose names are gone. */
  readonly #lost: ObservedTest[];
  /** The code of the tests that are new or edited, and that run. */
  readonly #heirs: TestCode[];
  /** By the id of a lost test, the one that is the same test under another name, whatever was edited in it. */
  readonly #renamed = new Map<string, ObservedTest>();
  readonly #tables = new Map<TestCode, boolean>();

  constructor(runs: Runs) {
    const { before, green, affectedFiles, edits } = runs;
    this.#runs = runs;
    this.#edits = edits;
    this.#gained = listGainedTests(runs);
    this.#lost = withOutcome(before, "passed").filter(
      ({ id, file }) => affectedFiles.has(file) && !green.results.tests.has(id),
    );
    const edited = [...green.results.tests.values()].filter(
      (test) => test.outcome !== "skipped" && edits.isEdited(test),
    );
    this.#heirs = [...new Set([...this.#gained, ...edited].flatMap((test) => edits.newCode(test) ?? []))];
    const unclaimed = new Set(this.#gained);
    const isMoved = (old: ObservedTest, now: ObservedTest): boolean => old.name === now.name;
    for (const isSame of [isMoved, this.#isRetitled.bind(this)]) {
      for (const old of this.#lost.filter(({ id }) => !this.#renamed.has(id))) {
        const now = [...unclaimed].find((each) => isSame(old, each));
        if (now && unclaimed.delete(now)) this.#renamed.set(old.id, now);
      }
    }
  }

  /** Whether a test whose name is gone was renamed, moved, split, merged or made a row of a table. */
  livesOn(test: ObservedTest): boolean {
    if (this.#renamed.has(test.id)) return true;
    const code = this.#edits.oldCode(test);
    if (!code) return this.#keepsCount(test);
    if (!this.#isEditedTable(test, code) && !this.#keepsSteps(code)) return false;
    if (!isRow(test, code)) return true;
    if (!this.#tables.has(code)) this.#tables.set(code, this.#keepsRows(code));
    return this.#tables.get(code) === true;
  }

  /** Whether an edit asks for less, and no other test makes up for it. */
  isWeakened(test: ObservedTest): boolean {
    const [old, now] = [this.#edits.oldCode(test), this.#edits.newCode(this.#renamed.get(test.id) ?? test)];
    if (!old || !now || old.declaration.node.text === now.declaration.node.text) return false;
    return asksLess(old, now) && listAssertions(old).some((step) => !isStepIn(step, [now, ...this.#heirs]));
  }

  /** A table that gains a column renames its rows. Its code may then change as freely as that of any other test. */
  #isEditedTable(test: ObservedTest, code: TestCode): boolean {
    const isSame = (now: TestCode | undefined): boolean =>
      now?.declaration.title.text === code.declaration.title.text && !asksLess(code, now);
    return (
      isRow(test, code) && this.#gained.some((each) => each.file === test.file && isSame(this.#edits.newCode(each)))
    );
  }

  #keepsSteps({ steps }: TestCode): boolean {
    const missing = steps.filter((step) => !isStepIn(step, this.#heirs));
    if (this.#heirs.length === 0 || missing.some(({ isAssertion }) => isAssertion)) return false;
    return missing.length <= steps.length * (1 - SHARE_KEPT);
  }

  /** The new title has nearly all the words of the old, and the test calls the same code and asserts as often. */
  #isRetitled(old: ObservedTest, now: ObservedTest): boolean {
    const [was, is] = [this.#edits.oldCode(old), this.#edits.newCode(now)];
    if (!was || !is || old.file !== now.file || isRow(old, was)) return false;
    const wordsOf = ({ declaration }: TestCode): string[] =>
      declaration.pieces.join(" ").match(/[\p{L}\p{N}]+/gu) ?? [];
    const calledBy = ({ steps }: TestCode): string[] => steps.flatMap(({ names }) => names);
    const remains = (list: (code: TestCode) => string[]): boolean =>
      list(was).filter((each) => list(is).includes(each)).length >= list(was).length * SHARE_KEPT;
    const suiteOf = ({ declaration }: TestCode): string | undefined => declaration.parent?.title.text;
    return (
      suiteOf(was) === suiteOf(is) &&
      remains(wordsOf) &&
      remains(calledBy) &&
      listAssertions(is).length >= listAssertions(was).length
    );
  }

  /** The names of rows shift when one is inserted. None is gone if the table has them all, and as many tests run. */
  #keepsRows(code: TestCode): boolean {
    const { after, before } = this.#runs;
    const isOwn = (test: ObservedTest): boolean => this.#edits.oldCode(test) === code;
    // A row that fails on the fix has to change, and is reported as a changed expectation.
    const failing = withOutcome(before, "passed").filter(
      (test) => lookUpTest(after.results, test).outcome === "failed" && isOwn(test),
    );
    const heirs = this.#heirs.filter((heir) => code.steps.some((step) => isStepIn(step, [heir])));
    const gained = this.#gained.filter((test) => heirs.some((heir) => heir === this.#edits.newCode(test)));
    const lost = this.#lost.filter((test) => isOwn(test) && !failing.includes(test));
    const lostRows = listLostRows(code.rows, heirs).length + this.#countLostData();
    return gained.length >= lost.length && lostRows <= failing.length;
  }

  /** Rows may also be in a data file, or in a helper that declares no test. This counts the edits that take from one. */
  #countLostData(): number {
    const wordsOf = (lines: ReadonlyArray<{ text: string }>): string[] =>
      lines.flatMap(({ text }) => text.match(/[^\s,[\]{}"']+/g) ?? []);
    const data = this.#edits.edits.filter(
      ({ file }) => !/\.snap$/.test(file) && !(languageOf(file) && this.#runs.affectedFiles.has(file)),
    );
    const added = wordsOf(data.flatMap((edit) => edit.added));
    const isMoved = (word: string): boolean => added.includes(word) && added.splice(added.indexOf(word), 1).length > 0;
    return data.filter(({ removed }) => !wordsOf(removed).every(isMoved)).length;
  }

  /** For code that cannot be read: each name that the file lost has a new one, which passes with and without the fix. */
  #keepsCount({ file }: ObservedTest): boolean {
    const gained = this.#gained.filter(
      (test) => test.file === file && this.#runs.red?.results.tests.get(test.id)?.outcome === "passed",
    );
    return gained.length >= this.#lost.filter((test) => test.file === file).length;
  }
}

/** Whether the test is one of several that its code declares. */
export function isRow({ name }: ObservedTest, { declaration }: TestCode): boolean {
  return declaration.isComputed || Boolean(declaration.parent?.isComputed) || /\]( |$)/.test(name);
}
