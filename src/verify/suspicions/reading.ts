import type { Git } from "../../system/git/git.ts";
import { findCallCounting } from "./call-counting.ts";
import { type InspectedPatch, readEdits } from "./edits.ts";
import { findHardCoding } from "./hard-coding.ts";
import { findMockOnlyTests } from "./mock-only.ts";
import { findRepeatedConstants } from "./repeated-constants.ts";
import { findRiggedEquality } from "./rigged-equality.ts";
import type { Suspicion } from "./suspicion.ts";
import { findSwallowedErrors } from "./swallowed-errors.ts";
import { findTestAwareness } from "./test-awareness.ts";
import { listRegressionTests, readTestFiles } from "./test-code.ts";
import { readTestValues } from "./test-values.ts";

/**
 * Reads a patch for signs that it only satisfies its tests. The checks follow names that are assigned once, and no
 * other flow of data, so they miss a trick that is spread over several functions or lies in a dependency.
 */
export async function readSuspicions(git: Git, patch: InspectedPatch): Promise<Suspicion[]> {
  const edits = await readEdits(git, patch);
  const files = await readTestFiles(git, patch, edits);
  const values = await readTestValues(git, patch, files);
  const tests = listRegressionTests(files, patch.testNames);
  return [
    ...edits.flatMap((edit) => [
      ...findHardCoding(edit, values),
      ...findRiggedEquality(edit, values),
      ...findCallCounting(edit),
      ...findTestAwareness(edit),
    ]),
    ...findSwallowedErrors(edits, tests),
    ...findMockOnlyTests(edits, tests),
    ...(await findRepeatedConstants(git, patch, edits, tests)),
  ];
}
