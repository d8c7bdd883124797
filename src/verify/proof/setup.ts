import type { Check } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import { execute } from "../execute.ts";
import { findSuite, treeAt } from "./detect.ts";

/** Runs the configured or detected set-up in `dir`, which holds `revision`. Undefined when there is none. */
export async function runSetup(context: ProofContext, dir: string, revision: string): Promise<Check | undefined> {
  const { checks } = context.policy;
  const suite = await findSuite(await treeAt(context.bench.git, revision), checks);
  const command = "runner" in suite ? suite.setup : checks.setup;
  return command ? (await execute(context, { name: "set-up", command, revision, dir })).check : undefined;
}
