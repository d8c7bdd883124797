import type { Judgement, Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import type { Suite } from "./detect.ts";
import { graft } from "./graft.ts";
import { Inquiry } from "./inquiry.ts";
import { homeOf, plansOf } from "./plans.ts";
import { regressionTests } from "./proven-test.ts";
import { because } from "./reasons.ts";
import { filesOf, type Observation, observe, showsBehaviour } from "./results.ts";
import { Rig } from "./rig.ts";
import { suiteAt } from "./suites.ts";

const OBJECTIONS = ["regressed", "cannotJudge", "flaky", "notRun"] as const;

interface Release {
  revision: string;
  proof: Proof;
}

/** Runs the proof's regression tests, as they were proven, against the product code of a release. */
export async function verifyRelease(context: ProofContext, { revision, proof }: Release): Promise<Judgement> {
  const inquiry = new Inquiry(context);
  const plans = plansOf(context.policy.checks);
  const tests = regressionTests(proof);
  if (tests.length === 0) inquiry.object(because.noStoredTest());
  inquiry.objectTo(
    tests.filter((test) => !homeOf(plans, test)),
    because.cannotJudge,
  );
  await inquiry.attemptEach(plans, async (plan) => {
    const own = tests.filter((test) => homeOf(plans, test) === plan);
    if (own.length > 0) await runStoredTests(inquiry, await suiteAt(inquiry, plan, revision), own, { revision, proof });
  });
  return inquiry.judgement();
}

async function runStoredTests(
  inquiry: Inquiry,
  suite: Suite,
  tests: ProvenTest[],
  { revision, proof }: Release,
): Promise<void> {
  const { runner } = suite;
  const mixedFiles = runner.graftTests ? proof.test_files.filter((path) => !runner.isTestPath(path)) : [];
  const testFiles = proof.test_files.filter((path) => !mixedFiles.includes(path));
  const run = {
    name: "the regression test on the release",
    grafted: await graft(inquiry.context.bench, runner, { source: revision, donor: proof.head, testFiles, mixedFiles }),
    only: filesOf(tests),
  };
  const rig = new Rig(inquiry, suite, revision);
  const first = await rig.test(run);
  // A failure asks for a rollback, so it has to happen twice.
  const hasFailure = tests.some((test) => observe(first, test).outcome === "failed");
  const second = hasFailure ? await rig.test({ ...run, name: `${run.name}, again` }) : first;

  const seen = tests.map((test) => observe(first, test));
  for (const objection of OBJECTIONS) {
    const found = seen.filter((test) => objectionTo(test, observe(second, test)) === objection);
    inquiry.objectTo(found, because[objection]);
  }
  inquiry.objectTo(first.tampering, because.releaseDisarmed);
}

function objectionTo({ outcome, failure }: Observation, again: Observation): (typeof OBJECTIONS)[number] | undefined {
  if (outcome === "flaky" || outcome !== again.outcome) return "flaky";
  if (outcome === "passed") return undefined;
  if (outcome !== "failed" || failure?.cause === "unfinished") return "notRun";
  return showsBehaviour(failure) ? "regressed" : "cannotJudge";
}
