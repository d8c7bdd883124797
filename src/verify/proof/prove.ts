import type { Proof, ProvenTest, Reason } from "../../core/records/evidence.ts";
import type { Platform } from "../../core/records/task.ts";
import type { ProofContext } from "../context.ts";
import { admit } from "./admit.ts";
import { runBaseline } from "./baseline.ts";
import { treeAt } from "./detect.ts";
import { Inquiry } from "./inquiry.ts";
import { type ChangeKind, judgeNewTests } from "./new-tests.ts";
import { judgeOldTests } from "./old-tests.ts";
import { runRequired } from "./required.ts";
import { suspect } from "./suspect.ts";
import { runTrials, type Trials } from "./trials.ts";

/** That `head` fixes a bug of `base`, or adds a feature to it. */
export interface Claim {
  base: string;
  head: string;
  kind: ChangeKind;
  platform?: Platform;
  /** Reason codes that do not stop the proof. They stay in the result, and in its verdict. */
  waived?: readonly string[];
  /** What the caller already holds against the patch. */
  objections?: readonly Reason[];
}

/**
 * Tests a claim: a test of the patch's fails on the old source because of behaviour and passes on the fix, the
 * base's own tests still pass, and so do the required checks.
 */
export async function prove(context: ProofContext, claim: Claim): Promise<Proof> {
  const { base, head, kind } = claim;
  const inquiry = new Inquiry(context, claim.waived);
  for (const reason of claim.objections ?? []) inquiry.object(reason);
  const tests: ProvenTest[] = [];
  /** One for each suite that ran. */
  const allTrials: Trials[] = [];

  await inquiry.attempt(async () => {
    const { suites, patch } = await admit(inquiry, claim);
    if (inquiry.obstacle) return;
    // Every base runs before any of the patch's code can have left something behind.
    const baselines = await inquiry.attemptEach(suites, (suite) => runBaseline(inquiry, suite, base));
    await inquiry.attemptEach(baselines, async (baseline) => {
      const trials = await runTrials(inquiry, baseline, patch);
      tests.push(...(await judgeOldTests(inquiry, trials)));
      allTrials.push(trials);
    });
    const isComplete = allTrials.length === suites.length;
    tests.unshift(...(await judgeNewTests(inquiry, allTrials, { kind, isComplete })));
  });
  await runRequired(inquiry, head, allTrials[0]?.fixRig);
  const suspicions = await suspect(inquiry, claim, allTrials, tests);

  const { paths } = await treeAt(context.bench.git, head);
  const homes = tests.filter(({ role, file }) => role === "regression" && paths.has(file)).map(({ file }) => file);
  const testFiles = new Set([...homes, ...allTrials.flatMap((trials) => trials.testFiles)]);
  return { ...inquiry.judgement(), base, head, suspicions, tests, test_files: [...testFiles].sort() };
}
