import type { Judgement, Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { requireSuite, type Suite, treeAt } from "./detect.ts";
import { commitWithDonorTests } from "./graft.ts";
import { JudgementBuilder } from "./judgement-builder.ts";
import { findSuitesForProof } from "./proven-suites.ts";
import { because } from "./reasons.ts";
import { listTestFiles, lookUpTest, type ObservedTest, regressionTests, showsBehaviour } from "./results.ts";
import { SuiteCheckout } from "./suite-checkout.ts";
import { findSuiteOfTest } from "./suite-config.ts";

const BAD_RESULTS = ["regressed", "cannotJudge", "flaky", "notRun"] as const;

interface Release {
  revision: string;
  proof: Proof;
}

/** Runs the proof's regression tests, as they were proven, against the product code of a release. */
export async function verifyRelease(context: ProofContext, { revision, proof }: Release): Promise<Judgement> {
  const builder = new JudgementBuilder(context);
  const tree = await treeAt(context.bench.git, revision);
  const configs = await findSuitesForProof(tree, context.policy.checks, proof);
  const tests = regressionTests(proof);
  if (tests.length === 0) builder.addReason(because.noStoredTest());
  const withoutSuite = tests.filter((test) => !findSuiteOfTest(configs, test));
  builder.addReasonIfAny(withoutSuite, because.cannotJudge);
  await builder.tryEach(configs, async (config) => {
    const own = tests.filter((test) => findSuiteOfTest(configs, test) === config);
    if (own.length > 0)
      await runStoredTests(builder, await requireSuite(builder, config, tree), own, { revision, proof });
  });
  return builder.build();
}

async function runStoredTests(
  builder: JudgementBuilder,
  suite: Suite,
  tests: ProvenTest[],
  { revision, proof }: Release,
): Promise<void> {
  const { runner } = suite;
  const mixedFiles = proof.test_files.filter((path) => !runner.isTestPath(path) && runner.mixesTests?.(path));
  const testFiles = proof.test_files.filter((path) => !mixedFiles.includes(path));
  const run = {
    name: "the regression test on the release",
    grafted: await commitWithDonorTests(builder.context.bench, runner, {
      source: revision,
      donor: proof.head,
      testFiles,
      mixedFiles,
    }),
    only: listTestFiles(tests),
  };
  const checkout = new SuiteCheckout(builder, suite, revision);
  const first = await checkout.runTests(run);
  // A failure asks for a rollback, so it has to happen twice.
  const hasFailure = tests.some((test) => lookUpTest(first, test).outcome === "failed");
  const second = hasFailure ? await checkout.runTests({ ...run, name: `${run.name}, again` }) : first;

  const seen = tests.map((test) => lookUpTest(first, test));
  for (const badResult of BAD_RESULTS) {
    const found = seen.filter((test) => classifyStoredTest(test, lookUpTest(second, test)) === badResult);
    builder.addReasonIfAny(found, because[badResult]);
  }
  builder.addReasonIfAny(first.tampering, because.releaseDisarmed);
}

function classifyStoredTest(
  { outcome, failure }: ObservedTest,
  again: ObservedTest,
): (typeof BAD_RESULTS)[number] | undefined {
  if (outcome === "flaky" || outcome !== again.outcome) return "flaky";
  if (outcome === "passed") return undefined;
  if (outcome !== "failed" || failure?.cause === "unfinished") return "notRun";
  return showsBehaviour(failure) ? "regressed" : "cannotJudge";
}
