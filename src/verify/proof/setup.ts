import type { Check } from "../../core/records/evidence.ts";
import { untrustedEnvironment } from "../../system/environment.ts";
import { type Artefact, INSTALL_CHECK, releaseVariables, withoutSource } from "../artefact.ts";
import type { ProofContext } from "../context.ts";
import { type Execution, execute } from "../execute.ts";
import { findSuite, type SetupStep, setupSteps, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { plansOf } from "./plans.ts";
import { because } from "./reasons.ts";

/** Sets up every suite in `dir`, which holds `revision`. Gives the step that failed, or else the last, if any. */
export async function runSetup(context: ProofContext, dir: string, revision: string): Promise<Check | undefined> {
  return (await runSteps(context, await everyStep(context, revision), dir, revision)).at(-1);
}

/** The commit to check out in order to run `revision`. */
export async function filesToRun({ bench, artefact }: ProofContext, revision: string): Promise<string> {
  return artefact ? withoutSource(bench, revision, artefact) : revision;
}

/** A fresh checkout in which every suite is set up. */
export async function freshFolder(inquiry: Inquiry, revision: string): Promise<string> {
  const dir = await inquiry.context.bench.checkout(await filesToRun(inquiry.context, revision));
  await setUp(inquiry, await everyStep(inquiry.context, revision), dir, revision);
  return dir;
}

/** A failed set-up says nothing about the patch, so it blocks rather than fails. */
export async function setUp(inquiry: Inquiry, steps: SetupStep[], dir: string, revision: string): Promise<void> {
  for (const check of await runSteps(inquiry.context, steps, dir, revision)) {
    inquiry.checks.push(check.result === "pass" ? check : { ...check, result: "blocked" });
    if (check.result !== "pass") throw new DeadEnd(because.setupFailed(check));
  }
}

async function everyStep({ bench, policy: { checks } }: ProofContext, revision: string): Promise<SetupStep[]> {
  const tree = await treeAt(bench.git, revision);
  const steps = new Map<string, SetupStep>();
  for (const plan of plansOf(checks)) {
    const suite = await findSuite(tree, plan, checks.setup);
    const own = "runner" in suite ? suite.setup : setupSteps(plan, checks.setup);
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
