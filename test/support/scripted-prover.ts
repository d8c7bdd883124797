import { type Judgement, type ProvenTest, type Reason, verdictOf } from "../../src/core/records/evidence.ts";
import type { ProofContext } from "../../src/verify/context.ts";
import type { Prover } from "../../src/verify/proof/prover.ts";

const STILL_BROKEN: Reason = { code: "scripted", message: "A link still has a space.", verdict: "fail" };
const NO_TEST: Reason = { code: "no_test", message: "The patch brings no test.", verdict: "fail" };
const REGRESSION_TEST: ProvenTest = {
  id: "test/spaces.test.js > every space",
  file: "test/spaces.test.js",
  name: "every space",
  role: "regression",
  base: "failed",
  head: "passed",
  message: null,
};

async function judge(
  { bench }: ProofContext,
  revision: string,
  objections: readonly Reason[] = [],
): Promise<Judgement> {
  const product: { slug?: (text: string) => string } = {};
  new Function("exports", (await bench.git.readFile(revision, "src/slug.js")) ?? "")(product);
  const reasons = product.slug?.("A b c") === "a-b-c" ? [...objections] : [...objections, STILL_BROKEN];
  return { verdict: verdictOf(reasons), reasons, checks: [] };
}

/**
 * A prover for the product in loop.ts that starts no test runner. A commit passes if its `slug` function works. A patch
 * also needs the regression test's file, whatever that holds, and the caller must have no objection.
 */
export const scriptedProver: Prover = {
  async prove(context, { base, head, objections = [] }) {
    const hasTest = (await context.bench.git.readFile(head, REGRESSION_TEST.file)) !== undefined;
    const judgement = await judge(context, head, hasTest ? objections : [...objections, NO_TEST]);
    const tests = hasTest && !judgement.reasons.includes(STILL_BROKEN) ? [REGRESSION_TEST] : [];
    return { ...judgement, base, head, suspicions: [], tests, test_files: tests.map(({ file }) => file) };
  },
  checkTrialMerge: (context, { merged }) => judge(context, merged),
  verifyRelease: (context, { revision }) => judge(context, revision),
};
