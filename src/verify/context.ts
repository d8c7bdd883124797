import type { Workbench } from "../system/git/workbench.ts";
import type { Policy } from "../system/policy.ts";
import type { Sandbox } from "../system/sandbox/index.ts";
import type { Artefact } from "./artefact.ts";

/** What judging a commit takes. Every commit that is named must be on the bench. */
export interface ProofContext {
  bench: Workbench;
  policy: Policy;
  sandbox: Sandbox;
  /** Where results of bases are kept between proofs. Without it, every base is run. */
  cacheDir?: string;
  /** With this, tests and cases run against a published release, and the source is taken away. */
  artefact?: Artefact;
  signal: AbortSignal;
  progress(message: string): void;
}
