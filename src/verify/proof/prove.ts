import type { Proof, ProvenTest, Reason } from "../../core/records/evidence.ts";
import type { Platform } from "../../core/records/task.ts";
import { isProtected } from "../../system/policy.ts";
import type { ProofContext } from "../context.ts";
import { type Suite, treeAt } from "./detect.ts";
import { DeadEnd, Inquiry } from "./inquiry.ts";
import { type ChangeKind, judgeNewTests } from "./new-tests.ts";
import { judgeOldTests } from "./old-tests.ts";
import { because } from "./reasons.ts";
import { runRequired } from "./required.ts";
import { suiteAt } from "./rig.ts";
import { freshFolder } from "./setup.ts";
import { type Patch, runTrials } from "./trials.ts";

const PLATFORM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };

/** That `head` fixes a bug of `base`, or adds a feature to it. */
export interface Claim {
  base: string;
  head: string;
  kind: ChangeKind;
  platform?: Platform;
  /** Reason codes that do not stop the proof. They stay in the result, and in its verdict. */
  waived?: readonly string[];
  /** What the caller already holds against the patch. */
  objections?: readonly Reason[];
}

/**
 * Tests a claim: a test of the patch's fails on the old source because of behaviour and passes on the fix, the
 * base's own tests still pass, and so do the required checks.
 */
export async function prove(context: ProofContext, claim: Claim): Promise<Proof> {
  const { base, head, kind } = claim;
  const inquiry = new Inquiry(context, claim.waived);
  for (const reason of claim.objections ?? []) inquiry.object(reason);
  const tests: ProvenTest[] = [];
  const testFiles = new Set<string>();

  const rig = await inquiry.attempt(async () => {
    const { suite, patch } = await admit(inquiry, claim);
    if (inquiry.obstacle) return undefined;
    const trials = await runTrials(inquiry, suite, patch);
    tests.push(...(await judgeOldTests(inquiry, trials)));
    tests.unshift(...(await judgeNewTests(inquiry, trials, { kind, command: suite.command })));

    const { paths } = await treeAt(context.bench.git, head);
    const homes = tests.filter(({ role, file }) => role === "regression" && paths.has(file)).map(({ file }) => file);
    for (const path of [...homes, ...trials.testFiles]) testFiles.add(path);
    return trials.fixRig;
  });
  await runRequired(inquiry, head, () => rig?.ready() ?? freshFolder(inquiry, head));
  return { ...inquiry.judgement(), base, head, suspicions: [], tests, test_files: [...testFiles].sort() };
}

/** Raises whatever can be told from the diff alone, before any of the patch's code runs. */
async function admit(inquiry: Inquiry, { base, head, platform }: Claim): Promise<{ suite: Suite; patch: Patch }> {
  const { bench, policy } = inquiry.context;
  const here = PLATFORM_NAMES[process.platform] ?? process.platform;
  if (platform && platform !== "any" && platform !== here) inquiry.object(because.otherPlatform(platform, here));

  const changes = await bench.git.changes(base, head);
  if (changes.length === 0) throw new DeadEnd(because.noChange());
  const paths = changes.map(({ path }) => path);
  inquiry.objectTo(
    paths.filter((path) => isProtected(policy, path)),
    because.policyChanged,
  );

  const suite = await suiteAt(inquiry, base);
  const commands = [suite.command, suite.setup ?? "", ...policy.checks.required];
  const trees = await Promise.all([treeAt(bench.git, base), treeAt(bench.git, head)]);
  const setupChanges = await suite.runner.setupChanges(...trees, paths, commands);
  inquiry.objectTo(setupChanges, because.testSetupChanged);
  return { suite, patch: { base, head, changes, setupChanges } };
}
