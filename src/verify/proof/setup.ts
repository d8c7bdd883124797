import type { Check } from "../../core/records/evidence.ts";
import { withoutSource } from "../artefact.ts";
import type { ProofContext } from "../context.ts";
import { type RestOfSetup, startFromSaved, type Target } from "../setup/reuse.ts";
import { runSteps } from "../setup/steps.ts";
import { findSuite, type SetupStep, setupSteps, treeAt } from "./detect.ts";
import { findSuiteConfigs } from "./discover.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";

/** Sets up every suite in `dir`, which holds `revision`. Gives the step that failed, or else the last, if any. */
export async function runSetup(context: ProofContext, dir: string, revision: string): Promise<Check | undefined> {
  return (await runSteps(context, await listAllSetupSteps(context, revision), dir, revision)).at(-1);
}

export async function commitToCheckOut({ bench, artefact }: ProofContext, revision: string): Promise<string> {
  return artefact ? withoutSource(bench, revision, artefact) : revision;
}

/** The checkout holds real files and no overlay, so several sandboxes can work in it at once. */
export async function createSetUpCheckout(builder: JudgementBuilder, revision: string): Promise<string> {
  const { context } = builder;
  const commit = await commitToCheckOut(context, revision);
  const dir = await context.bench.checkout(commit);
  await setUp(builder, await listAllSetupSteps(context, revision), { dir, commit, revision, needsCopy: true });
  return dir;
}

/** Sets up a checkout in which nothing has run yet, from a saved set-up as far as one fits. */
export async function setUp(builder: JudgementBuilder, steps: SetupStep[], target: Target): Promise<RestOfSetup> {
  const { context } = builder;
  const isPlain = context.artefact || steps.length === 0;
  const rest = isPlain ? { done: [], steps } : await startFromSaved(context, steps, target);
  record(builder, rest.done);
  await finishSetup(builder, rest.steps, target);
  return rest;
}

export async function finishSetup(
  builder: JudgementBuilder,
  steps: SetupStep[],
  { dir, revision }: Pick<Target, "dir" | "revision">,
): Promise<void> {
  record(builder, await runSteps(builder.context, steps, dir, revision));
}

/** A failed set-up says nothing about the patch, so it blocks rather than fails. */
function record(builder: JudgementBuilder, checks: readonly Check[]): void {
  for (const check of checks) {
    builder.checks.push(check.result === "pass" ? check : { ...check, result: "blocked" });
    if (check.result !== "pass") throw new CannotContinue(because.setupFailed(check));
  }
}

async function listAllSetupSteps({ bench, policy: { checks } }: ProofContext, revision: string): Promise<SetupStep[]> {
  const tree = await treeAt(bench.git, revision);
  const steps = new Map<string, SetupStep>();
  for (const config of await findSuiteConfigs(tree, checks)) {
    const suite = await findSuite(tree, config, checks.setup);
    const own = "runner" in suite ? suite.setup : setupSteps(config, checks.setup);
    for (const step of own) steps.set(`${step.cwd}\0${step.command}`, step);
  }
  return [...steps.values()];
}
