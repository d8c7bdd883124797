import type { Judgement, Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { recordSkippedSuites, requireSuite, treeAt } from "./detect.ts";
import { JudgementBuilder } from "./judgement-builder.ts";
import { findSuitesForProof } from "./proven-suites.ts";
import { because, type FailedItem } from "./reasons.ts";
import { runRequired } from "./required.ts";
import {
  failsUnexplained,
  hasWholeRunFault,
  listTestFiles,
  lookUpTest,
  newFailedSteps,
  newFileErrors,
  newTampering,
  type Results,
  regressionTests,
  withOutcome,
} from "./results.ts";
import { SuiteCheckout } from "./suite-checkout.ts";
import { findSuiteOfTest, type SuiteConfig, selectSuitesForChange } from "./suite-config.ts";

/** A test that fails, or a file that fails outside its tests. */
type Fault = FailedItem & { file: string };

interface MergeCheckouts {
  merge: SuiteCheckout;
  target: SuiteCheckout;
  /** The files that the target lacks. */
  added: ReadonlySet<string>;
}

export interface TrialMerge {
  target: string;
  /** The proof's head, merged into `target`. */
  merged: string;
  proof: Proof;
}

/** Checks that the fix still holds once merged, and breaks nothing that works on the target. */
export async function checkTrialMerge(
  context: ProofContext,
  { target, merged, proof }: TrialMerge,
): Promise<Judgement> {
  const builder = new JudgementBuilder(context);
  const tree = await treeAt(context.bench.git, target);
  const configs = await findSuitesForProof(tree, context.policy.checks, proof);
  const changes = await context.bench.git.changes(target, merged);
  const added = new Set(changes.filter(({ change }) => change === "added").map(({ path }) => path));
  const paths = changes.map(({ path }) => path);
  const touched = selectSuitesForChange(configs, paths);
  const provenIn = (config: SuiteConfig | undefined): ProvenTest[] =>
    regressionTests(proof).filter((test) => findSuiteOfTest(configs, test) === config);
  const chosen = configs.filter((config) => touched.includes(config) || provenIn(config).length > 0);
  recordSkippedSuites(builder, { configs, chosen }, merged, "the merge touches none of its paths");
  builder.addReasonIfAny(provenIn(undefined), because.notRun);

  const mergeCheckouts = await builder.tryEach(chosen, async (config) => {
    const suite = await requireSuite(builder, config, tree);
    const checkout = new SuiteCheckout(builder, suite, merged);
    const checkouts = { merge: checkout, target: new SuiteCheckout(builder, suite, target), added };
    await judgeMerge(builder, checkouts, provenIn(config));
    return checkout;
  });
  await runRequired(builder, merged, mergeCheckouts[0]);
  return builder.build();
}

async function judgeMerge(builder: JudgementBuilder, checkouts: MergeCheckouts, proven: ProvenTest[]): Promise<void> {
  const name = "the suite on the trial merge";
  const results = await checkouts.merge.runTests({ name });
  const unmet = proven.map((test) => lookUpTest(results, test)).filter(({ outcome }) => outcome !== "passed");
  const notGreen = unmet.filter(({ outcome }) => outcome === "failed");
  const notRun = unmet.filter(({ outcome }) => outcome !== "failed");
  builder.addReasonIfAny(notRun, because.notRun);

  const broken = await compareWithTarget(builder, results, new Set(proven.map(({ id }) => id)), checkouts);
  const failures = [...notGreen, ...broken];
  if (failures.length === 0) return;
  // A failure sends the fix back for repair, so it has to happen twice.
  const again = await checkouts.merge.runTests({ name: `${name}, again`, only: listTestFiles(failures) });
  const recovers = ({ id, file }: Fault): boolean =>
    id === file ? !again.fileErrors.has(file) : again.tests.get(id)?.outcome === "passed";
  const persists = (fault: Fault): boolean => !recovers(fault);
  builder.addReasonIfAny(notGreen.filter(persists), because.notGreen);
  builder.addReasonIfAny(broken.filter(persists), because.broke);
  builder.addReasonIfAny(failures.filter(recovers), because.flaky);
}

/** Returns the failures that the target does not have too. The target's tests run only if it could have one of them. */
async function compareWithTarget(
  builder: JudgementBuilder,
  results: Results,
  judged: ReadonlySet<string>,
  { target, added }: MergeCheckouts,
): Promise<Fault[]> {
  const failed = withOutcome(results, "failed").filter(({ id }) => !judged.has(id));
  const faults = [...failed, ...newFileErrors(undefined, results)];
  const files = listTestFiles(faults).filter((file) => !added.has(file));
  const needsWholeSuite = hasWholeRunFault(results);
  if (files.length === 0 && !needsWholeSuite) return faults;

  const onTarget = await target.runTests({
    name: "the same tests on the target",
    only: needsWholeSuite ? undefined : files,
  });
  builder.addReasonIfAny(newTampering(onTarget, results), because.disarmed);
  const steps = newFailedSteps(onTarget, results);
  if (steps.length > 0) builder.addReason(because.stepsFailed(results.check, steps));
  else if (failsUnexplained(results) && !failsUnexplained(onTarget))
    builder.addReason(because.testCommandFailed(results.check));
  const broken = failed.filter((test) => lookUpTest(onTarget, test).outcome !== "failed");
  return [...broken, ...newFileErrors(onTarget, results)];
}
