import type { Check } from "../../core/records/evidence.ts";
import { untrustedEnvironment } from "../../system/environment.ts";
import { type Artefact, INSTALL_CHECK, releaseVariables, withoutSource } from "../artefact.ts";
import type { ProofContext } from "../context.ts";
import { type Execution, execute } from "../execute.ts";
import { findSuite, type SetupStep, setupSteps, treeAt } from "./detect.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import { listSuiteConfigs } from "./suite-config.ts";

/** Sets up every suite in `dir`, which holds `revision`. Gives the step that failed, or else the last, if any. */
export async function runSetup(context: ProofContext, dir: string, revision: string): Promise<Check | undefined> {
  return (await runSteps(context, await listAllSetupSteps(context, revision), dir, revision)).at(-1);
}

export async function commitToCheckOut({ bench, artefact }: ProofContext, revision: string): Promise<string> {
  return artefact ? withoutSource(bench, revision, artefact) : revision;
}

export async function createSetUpCheckout(builder: JudgementBuilder, revision: string): Promise<string> {
  const dir = await builder.context.bench.checkout(await commitToCheckOut(builder.context, revision));
  await setUp(builder, await listAllSetupSteps(builder.context, revision), dir, revision);
  return dir;
}

/** A failed set-up says nothing about the patch, so it blocks rather than fails. */
export async function setUp(
  builder: JudgementBuilder,
  steps: SetupStep[],
  dir: string,
  revision: string,
): Promise<void> {
  for (const check of await runSteps(builder.context, steps, dir, revision)) {
    builder.checks.push(check.result === "pass" ? check : { ...check, result: "blocked" });
    if (check.result !== "pass") throw new CannotContinue(because.setupFailed(check));
  }
}

async function listAllSetupSteps({ bench, policy: { checks } }: ProofContext, revision: string): Promise<SetupStep[]> {
  const tree = await treeAt(bench.git, revision);
  const steps = new Map<string, SetupStep>();
  for (const config of listSuiteConfigs(checks)) {
    const suite = await findSuite(tree, config, checks.setup);
    const own = "runner" in suite ? suite.setup : setupSteps(config, checks.setup);
    for (const step of own) steps.set(`${step.cwd}\0${step.command}`, step);
  }
  return [...steps.values()];
}

function installStep(artefact: Artefact): SetupStep & Pick<Execution, "prepared"> {
  const command = artefact.install;
  const env = { ...untrustedEnvironment(), ...releaseVariables(artefact) };
  return { name: INSTALL_CHECK, command, cwd: ".", prepared: { command, env } };
}

async function runSteps(context: ProofContext, steps: SetupStep[], dir: string, revision: string): Promise<Check[]> {
  const checks: Check[] = [];
  for (const step of context.artefact ? [installStep(context.artefact)] : steps) {
    const { check } = await execute(context, { ...step, revision, dir, profile: "setup" });
    checks.push(check);
    if (check.result !== "pass") break;
  }
  return checks;
}
