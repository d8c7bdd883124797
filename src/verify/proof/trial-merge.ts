import type { Judgement, Proof } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { Inquiry } from "./inquiry.ts";
import { regressionTests } from "./proven-test.ts";
import { because } from "./reasons.ts";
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
import { Rig, suiteAt } from "./rig.ts";
import { freshFolder } from "./setup.ts";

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
  const used = await inquiry.attempt(async () => {
    const suite = await suiteAt(inquiry, target);
    const rig = new Rig(inquiry, suite, merged);
    const results = await rig.test({ name: "the suite on the trial merge" });

    const regression = regressionTests(proof).map((test) => observe(results, test));
    const unmet = regression.filter(({ outcome }) => outcome !== "passed");
    inquiry.objectTo(
      unmet.filter(({ outcome }) => outcome === "failed"),
      because.notGreen,
    );
    inquiry.objectTo(
      unmet.filter(({ outcome }) => outcome !== "failed"),
      because.notRun,
    );

    await compareWithTarget(inquiry, results, new Set(regression.map(({ id }) => id)), (only) =>
      new Rig(inquiry, suite, target).test({ name: "the same tests on the target", only }),
    );
    return rig;
  });
  await runRequired(inquiry, merged, () => used?.ready() ?? freshFolder(inquiry, merged));
  return inquiry.judgement();
}

/** The target is run only when there is a fault that it might share. */
async function compareWithTarget(
  inquiry: Inquiry,
  results: Results,
  judged: ReadonlySet<string>,
  runTarget: (only?: string[]) => Promise<Results>,
): Promise<void> {
  const failed = withOutcome(results, "failed").filter(({ id }) => !judged.has(id));
  const files = filesOf([...failed, ...newFileErrors(undefined, results)]);
  const needsWholeSuite = failsUnexplained(results) || results.tampering.length > 0;
  if (files.length === 0 && !needsWholeSuite) return;

  const onTarget = await runTarget(needsWholeSuite ? undefined : files);
  const broken = failed.filter((test) => observe(onTarget, test).outcome !== "failed");
  inquiry.objectTo([...broken, ...newFileErrors(onTarget, results)], because.broke);
  inquiry.objectTo(newTampering(onTarget, results), because.disarmed);
  if (failsUnexplained(results) && !failsUnexplained(onTarget))
    inquiry.object(because.testCommandFailed(results.check));
}
