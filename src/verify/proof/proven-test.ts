import type { Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { Suite } from "./detect.ts";
import type { ObservedTest } from "./results.ts";

/** The record of one test that a proof stores: its outcome on each side, and its failure message. */
export function provenTest(suite: Suite, role: ProvenTest["role"], base: ObservedTest, head: ObservedTest): ProvenTest {
  const { id, file, name } = head;
  const message = (head.failure ?? base.failure)?.message ?? null;
  return {
    id,
    file,
    name,
    role,
    base: base.outcome,
    head: head.outcome,
    message,
    ...(suite.name && { suite: suite.name }),
  };
}

export function regressionTests({ tests }: Proof): ProvenTest[] {
  return tests.filter(({ role }) => role === "regression");
}
