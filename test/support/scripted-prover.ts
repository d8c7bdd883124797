import { type Judgement, type ProvenTest, type Reason, verdictOf } from "../../src/core/records/evidence.ts";
import type { ProofContext } from "../../src/verify/context.ts";
import type { Prover } from "../../src/verify/proof/prover.ts";

const STILL_BROKEN: Reason = { code: "scripted", message: "A link still has a space.", verdict: "fail" };
const NO_TEST: Reason = { code: "no_test", message: "The patch brings no test.", verdict: "fail" };
const NOT_RED: Reason = { code: "not_red", message: "The base has no bug.", verdict: "fail" };
const REGRESSION_TEST: ProvenTest = {
  id: "test/spaces.test.js > every space",
  file: "test/spaces.test.js",
  name: "every space",
  role: "regression",
  base: "failed",
  head: "passed",
  message: null,
};

async function slugWorks({ bench }: ProofContext, revision: string) {
  const product: { slug?: (text: string) => string } = {};
  new Function("exports", (await bench.git.readFile(revision, "src/slug.js")) ?? "")(product);
  return product.slug?.("A b c") === "a-b-c";
}

async function judge(context: ProofContext, revision: string, objections: readonly Reason[] = []): Promise<Judgement> {
  const reasons = (await slugWorks(context, revision)) ? [...objections] : [...objections, STILL_BROKEN];
  return { verdict: verdictOf(reasons), reasons, checks: [] };
}

/**
 * A prover for the product in loop.ts that starts no test runner. A commit passes if its `slug` function works. A patch
 * also needs the regression test's file, whatever that holds, a base on which `slug` does not work, and no objection
 * from the caller.
 */
export const scriptedProver: Prover = {
  async prove(context, { base, head, objections = [] }) {
    const hasTest = (await context.bench.git.readFile(head, REGRESSION_TEST.file)) !== undefined;
    const faults = hasTest ? [] : [NO_TEST];
    if (hasTest && (await slugWorks(context, base))) faults.push(NOT_RED);
    const judgement = await judge(context, head, [...objections, ...faults]);
    const tests = faults.length === 0 && !judgement.reasons.includes(STILL_BROKEN) ? [REGRESSION_TEST] : [];
    return { ...judgement, base, head, suspicions: [], tests, test_files: tests.map(({ file }) => file) };
  },
  checkTrialMerge: (context, { merged }) => judge(context, merged),
  verifyRelease: (context, { revision }) => judge(context, revision),
};
