export type { ProofContext } from "../context.ts";
export { detectChecks } from "./detect.ts";
export { type Claim, prove } from "./prove.ts";
export { verifyRelease } from "./release.ts";
export { runSetup } from "./setup.ts";
export { checkTrialMerge } from "./trial-merge.ts";
