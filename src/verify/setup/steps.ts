import type { Check } from "../../core/records/evidence.ts";
import { untrustedEnvironment } from "../../system/environment.ts";
import { type Artefact, INSTALL_CHECK, releaseVariables } from "../artefact.ts";
import type { ProofContext } from "../context.ts";
import { type Execution, execute } from "../execute.ts";
import type { SetupStep } from "../proof/detect.ts";

function installStep(artefact: Artefact): SetupStep & Pick<Execution, "prepared"> {
  const command = artefact.install;
  const env = { ...untrustedEnvironment(), ...releaseVariables(artefact) };
  return { name: INSTALL_CHECK, command, cwd: ".", prepared: { command, env } };
}

/** Runs the steps until one fails. A published release has its own command in place of them all. */
export async function runSteps(
  context: ProofContext,
  steps: SetupStep[],
  dir: string,
  revision: string,
): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { role: _, ...step } of context.artefact ? [installStep(context.artefact)] : steps) {
    const { check } = await execute(context, { ...step, revision, dir, profile: "setup" });
    checks.push(check);
    if (check.result !== "pass") break;
  }
  return checks;
}
