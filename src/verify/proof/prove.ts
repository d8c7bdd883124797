import type { ChangedExpectation, Proof, ProofClaim, ProvenTest, Reason } from "../../core/records/evidence.ts";
import type { Platform } from "../../core/records/task.ts";
import type { ProofContext } from "../context.ts";
import { runOnBase } from "./base-run.ts";
import { treeAt } from "./detect.ts";
import { checkForGaming } from "./gaming.ts";
import { CannotContinue, JudgementBuilder } from "./judgement-builder.ts";
import { judgeNewTests } from "./new-tests.ts";
import { explainStop } from "./node-setup.ts";
import { judgeOldTests } from "./old-tests.ts";
import { precheckPatch } from "./precheck.ts";
import { runRequired } from "./required.ts";
import { runSuiteOnPatch, type SuiteRuns } from "./suite-runs.ts";

/** Lists of tests are cut short when they are shown, so the telling ones come first. */
const ROLE_ORDER: ReadonlyArray<ProvenTest["role"]> = ["regression", "broken", "candidate", "old_failure"];

/** The claim that `head` fixes a bug of `base`, adds a feature to it, or only breaks nothing. */
export interface Claim {
  base: string;
  head: string;
  kind: ProofClaim;
  platform?: Platform;
  /** Reason codes that do not stop the proof. They stay in the result, and in its verdict. */
  waived?: readonly string[];
  /** Reasons against the patch that the caller has already found. */
  objections?: readonly Reason[];
}

/**
 * Tests a claim: a test of the patch's fails on the old source because of behaviour and passes on the fix, the
 * base's own tests still pass, and so do the required checks. The claim `none` needs no such test.
 */
export async function prove(context: ProofContext, claim: Claim): Promise<Proof> {
  const { base, head, kind } = claim;
  const builder = new JudgementBuilder(context, claim.waived);
  for (const reason of claim.objections ?? []) builder.addReason(reason);
  const tests: ProvenTest[] = [];
  const changed_expectations: ChangedExpectation[] = [];
  /** One for each suite that ran. */
  const allRuns: SuiteRuns[] = [];

  await builder.tryStep(async () => {
    const { suites, patch } = await precheckPatch(builder, claim);
    if (builder.unwaivedReason) return;
    // Every base runs before any of the patch's code can have left something behind.
    const baseRuns = await builder.tryEach(suites, (suite) =>
      runOnBase(builder, suite, base).catch((error: unknown) => {
        if (!(error instanceof CannotContinue)) throw error;
        throw new CannotContinue(explainStop(suite, error.reason, builder.checks.at(-1)));
      }),
    );
    await builder.tryEach(baseRuns, async (baseRun) => {
      const runs = await runSuiteOnPatch(builder, baseRun, patch);
      const old = await judgeOldTests(builder, runs, kind);
      tests.push(...old.tests);
      changed_expectations.push(...old.expectations);
      allRuns.push(runs);
    });
    const isComplete = allRuns.length === suites.length;
    tests.unshift(...(await judgeNewTests(builder, allRuns, { kind, isComplete })));
  });
  await runRequired(builder, head, allRuns[0]?.fixCheckout);
  const suspicions = await checkForGaming(builder, claim, allRuns, tests);

  const { paths } = await treeAt(context.bench.git, head);
  const regressionFiles = tests
    .filter(({ role, file }) => role === "regression" && paths.has(file))
    .map(({ file }) => file);
  const testFiles = new Set([...regressionFiles, ...allRuns.flatMap((runs) => runs.testFiles)]);
  return {
    ...builder.build(),
    base,
    head,
    claim: kind,
    suspicions,
    tests: tests.toSorted((a, b) => ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role)),
    changed_expectations,
    test_files: [...testFiles].sort(),
  };
}
