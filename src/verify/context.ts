import type { Workbench } from "../system/git/workbench.ts";
import type { Policy } from "../system/policy.ts";
import type { Sandbox } from "../system/sandbox/index.ts";
import type { Artefact } from "./artefact.ts";

/** What is needed to judge a commit. Every commit that a caller names must be readable from `bench`. */
export interface ProofContext {
  bench: Workbench;
  policy: Policy;
  sandbox: Sandbox;
  /** Where set-ups and the test results of base commits are cached. Without it, they last as long as `bench`. */
  cacheDir?: string;
  /** With this, tests and cases run against a published release, and the source is taken away. */
  artefact?: Artefact;
  signal: AbortSignal;
  progress(message: string): void;
}
