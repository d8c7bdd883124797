import type { Suite } from "./detect.ts";
import type { Inquiry } from "./inquiry.ts";
import type { Results } from "./results.ts";
import { Rig } from "./rig.ts";

/** What a suite shows on the base. */
export interface Baseline {
  suite: Suite;
  rig: Rig;
  results: Results;
}

export async function runBaseline(inquiry: Inquiry, suite: Suite, base: string): Promise<Baseline> {
  const rig = new Rig(inquiry, suite, base);
  return { suite, rig, results: await rig.test({ name: "the suite on the base" }) };
}
