import type { Judgement, Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { Inquiry } from "./inquiry.ts";
import { homeOf, type Plan, plansFor, plansOf } from "./plans.ts";
import { regressionTests } from "./proven-test.ts";
import { because, type Finding } from "./reasons.ts";
import { runRequired } from "./required.ts";
import {
  failsUnexplained,
  filesOf,
  newFileErrors,
  newTampering,
  observe,
  type Results,
  withOutcome,
} from "./results.ts";
import { Rig } from "./rig.ts";
import { recordPassedOver, suiteAt } from "./suites.ts";

/** A test that fails, or a file that fails outside its tests. */
type Fault = Finding & { file: string };

interface Sides {
  merge: Rig;
  target: Rig;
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
  const inquiry = new Inquiry(context);
  const plans = plansOf(context.policy.checks);
  const changes = await context.bench.git.changes(target, merged);
  const added = new Set(changes.filter(({ change }) => change === "added").map(({ path }) => path));
  const touched = plansFor(
    plans,
    changes.map(({ path }) => path),
  );
  const provenIn = (plan: Plan | undefined): ProvenTest[] =>
    regressionTests(proof).filter((test) => homeOf(plans, test) === plan);
  const chosen = plans.filter((plan) => touched.includes(plan) || provenIn(plan).length > 0);
  recordPassedOver(inquiry, chosen, merged, "the merge touches none of its paths");
  inquiry.objectTo(provenIn(undefined), because.notRun);

  const rigs = await inquiry.attemptEach(chosen, async (plan) => {
    const suite = await suiteAt(inquiry, plan, target);
    const rig = new Rig(inquiry, suite, merged);
    await judgeMerge(inquiry, { merge: rig, target: new Rig(inquiry, suite, target), added }, provenIn(plan));
    return rig;
  });
  await runRequired(inquiry, merged, rigs[0]);
  return inquiry.judgement();
}

async function judgeMerge(inquiry: Inquiry, sides: Sides, proven: ProvenTest[]): Promise<void> {
  const name = "the suite on the trial merge";
  const results = await sides.merge.test({ name });
  const unmet = proven.map((test) => observe(results, test)).filter(({ outcome }) => outcome !== "passed");
  const notGreen = unmet.filter(({ outcome }) => outcome === "failed");
  inquiry.objectTo(
    unmet.filter(({ outcome }) => outcome !== "failed"),
    because.notRun,
  );

  const broken = await compareWithTarget(inquiry, results, new Set(proven.map(({ id }) => id)), sides);
  const failures = [...notGreen, ...broken];
  if (failures.length === 0) return;
  // A failure sends the fix back for repair, so it has to happen twice.
  const again = await sides.merge.test({ name: `${name}, again`, only: filesOf(failures) });
  const recovers = ({ id, file }: Fault): boolean =>
    id === file ? !again.fileErrors.has(file) : again.tests.get(id)?.outcome === "passed";
  const persists = (fault: Fault): boolean => !recovers(fault);
  inquiry.objectTo(notGreen.filter(persists), because.notGreen);
  inquiry.objectTo(broken.filter(persists), because.broke);
  inquiry.objectTo(failures.filter(recovers), because.flaky);
}

/** The failures that the target does not share. It is run only when there is a fault that it might. */
async function compareWithTarget(
  inquiry: Inquiry,
  results: Results,
  judged: ReadonlySet<string>,
  { target, added }: Sides,
): Promise<Fault[]> {
  const failed = withOutcome(results, "failed").filter(({ id }) => !judged.has(id));
  const faults = [...failed, ...newFileErrors(undefined, results)];
  const files = filesOf(faults).filter((file) => !added.has(file));
  const needsWholeSuite = failsUnexplained(results) || results.tampering.length > 0;
  if (files.length === 0 && !needsWholeSuite) return faults;

  const onTarget = await target.test({
    name: "the same tests on the target",
    only: needsWholeSuite ? undefined : files,
  });
  inquiry.objectTo(newTampering(onTarget, results), because.disarmed);
  if (failsUnexplained(results) && !failsUnexplained(onTarget))
    inquiry.object(because.testCommandFailed(results.check));
  const broken = failed.filter((test) => observe(onTarget, test).outcome !== "failed");
  return [...broken, ...newFileErrors(onTarget, results)];
}
