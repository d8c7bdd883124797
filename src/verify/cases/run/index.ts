import type { CaseRun } from "../../../core/cases/plan.ts";
import type { Sandbox } from "../../../system/sandbox/index.ts";
import type { LoadedCase } from "../load.ts";

/** Where cases run. */
export interface CaseContext {
  /** The user's own working tree, or a checkout that is set up. */
  root: string;
  /** Stands in for the home folder in a sandbox. */
  home: string;
  /** Further paths that a sandbox has to show, such as the objects that a checkout borrows. */
  readable: readonly string[];
  sandbox: Sandbox;
  /** For a trigger or probe that sets no limit of its own. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** Exercises one case and judges it. Whatever goes wrong in the case is its verdict; only an interruption throws. */
export declare function runCase(context: CaseContext, loaded: LoadedCase): Promise<CaseRun>;

/** Names of things that the case cannot share. Cases that have none in common may run side by side. */
export declare function exclusiveNeeds(context: CaseContext, loaded: LoadedCase): string[];
