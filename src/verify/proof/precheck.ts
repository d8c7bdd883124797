import type { ProofClaim } from "../../core/records/evidence.ts";
import type { Platform } from "../../core/records/task.ts";
import { isProtected } from "../../system/policy.ts";
import { findChangedScripts } from "../runners/npm.ts";
import { describeMismatch } from "../runners/packages/node-version.ts";
import type { PatchFiles } from "../runners/runner.ts";
import { recordSkippedSuites, requireSuite, type Suite, treeAt } from "./detect.ts";
import { findSuiteConfigs } from "./discover.ts";
import { changesInFolder } from "./in-folder.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import { selectSuitesForChange } from "./suite-config.ts";
import type { Patch } from "./suite-runs.ts";

const PLATFORM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };

/** Chooses the suites, and adds the reasons that the diff alone shows, before any of the patch's code runs. */
export async function precheckPatch(
  builder: JudgementBuilder,
  { base, head, kind, platform }: { base: string; head: string; kind: ProofClaim; platform?: Platform },
): Promise<{ suites: Suite[]; patch: Patch }> {
  const { bench, policy } = builder.context;
  const here = PLATFORM_NAMES[process.platform] ?? process.platform;
  if (platform && platform !== "any" && platform !== here) builder.addReason(because.otherPlatform(platform, here));

  const changes = await bench.git.changes(base, head);
  if (changes.length === 0) throw new CannotContinue(because.noChange());
  const paths = changes.map(({ path }) => path);
  const protectedPaths = paths.filter((path) => isProtected(policy, path));
  builder.addReasonIfAny(protectedPaths, because.policyChanged);

  const files = { base: await treeAt(bench.git, base), head: await treeAt(bench.git, head), changed: paths };
  const configs = await findSuiteConfigs(files.base, policy.checks, paths);
  const chosen = selectSuitesForChange(configs, paths);
  recordSkippedSuites(builder, { configs, chosen }, head, "the patch touches none of its paths");
  if (chosen.length === 0 && kind !== "none") throw new CannotContinue(because.noSuite());
  const suites = await Promise.all(chosen.map((config) => requireSuite(builder, config, files.base)));
  for (const suite of suites) checkNodeVersion(builder, suite);

  // The root's test script decides which packages of a workspace are suites.
  const atRoot = [...policy.checks.required, ...(configs.some(({ script }) => script) ? ["npm test"] : [])];
  const found = await Promise.all(suites.map((suite) => findSetupChanges(suite, files, atRoot)));
  const setupChanges = [...new Set(found.flat())];
  builder.addReasonIfAny(setupChanges, because.testSetupChanged);
  return { suites, patch: { base, head, claim: kind, changes, setupChanges } };
}

function checkNodeVersion(builder: JudgementBuilder, { node }: Suite): void {
  if (!node?.unmet) return;
  const mismatch = describeMismatch(node.unmet, node.version);
  if (node.unmet.isRequired) builder.addReason(because.nodeUnsupported(mismatch));
  else builder.addNotes([mismatch]);
}

async function findSetupChanges(
  { cwd, runner, command, setup }: Suite,
  files: Omit<PatchFiles, "commands">,
  atRoot: readonly string[],
): Promise<string[]> {
  const steps = [{ command, cwd }, ...setup, ...atRoot.map((line) => ({ command: line, cwd: "." }))];
  const commandsIn = (folder: string): string[] => steps.flatMap((step) => (step.cwd === folder ? step.command : []));
  const found = await runner.setupChanges({ ...files, commands: commandsIn(cwd) });
  for (const folder of new Set(steps.map((step) => step.cwd).filter((each) => each !== cwd)))
    found.push(...(await changesInFolder(findChangedScripts, folder, { ...files, commands: commandsIn(folder) })));
  return found;
}
