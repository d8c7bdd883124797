import type { Check } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { execute } from "../execute.ts";
import { findSuite, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { because } from "./reasons.ts";

/** Runs the configured or detected set-up in `dir`, which holds `revision`. Undefined when there is none. */
export async function runSetup(context: ProofContext, dir: string, revision: string): Promise<Check | undefined> {
  const { checks } = context.policy;
  const suite = await findSuite(await treeAt(context.bench.git, revision), checks);
  const command = "runner" in suite ? suite.setup : checks.setup;
  return command
    ? (await execute(context, { name: "set-up", command, revision, dir, profile: "setup" })).check
    : undefined;
}

/** A fresh checkout that is set up, for when no test run has left one. */
export async function freshFolder({ context, checks }: Inquiry, revision: string): Promise<string> {
  const dir = await context.bench.checkout(revision);
  recordSetup(checks, await runSetup(context, dir, revision));
  return dir;
}

/** A failed set-up says nothing about the patch, so it blocks rather than fails. */
export function recordSetup(checks: Check[], check: Check | undefined): void {
  if (!check) return;
  checks.push(check.result === "pass" ? check : { ...check, result: "blocked" });
  if (check.result !== "pass") throw new DeadEnd(because.setupFailed(check));
}
