import type { Platform } from "../../core/records/task.ts";
import { isProtected } from "../../system/policy.ts";
import { scriptChanges } from "../runners/npm.ts";
import type { Tree } from "../runners/runner.ts";
import { type Suite, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { plansFor, plansOf } from "./plans.ts";
import { because } from "./reasons.ts";
import { recordPassedOver, suiteAt } from "./suites.ts";
import type { Patch } from "./trials.ts";

const PLATFORM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };

/** Chooses the suites, and raises whatever can be told from the diff alone, before any of the patch's code runs. */
export async function admit(
  inquiry: Inquiry,
  { base, head, platform }: { base: string; head: string; platform?: Platform },
): Promise<{ suites: Suite[]; patch: Patch }> {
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

  const plans = plansFor(plansOf(policy.checks), paths);
  recordPassedOver(inquiry, plans, head, "the patch touches none of its paths");
  if (plans.length === 0) throw new DeadEnd(because.noSuite());
  const suites = await Promise.all(plans.map((plan) => suiteAt(inquiry, plan, base)));

  const trees = await Promise.all([treeAt(bench.git, base), treeAt(bench.git, head)]);
  const found = await Promise.all(suites.map((suite) => setupChangesOf(suite, trees, paths, policy.checks.required)));
  const setupChanges = [...new Set(found.flat())];
  inquiry.objectTo(setupChanges, because.testSetupChanged);
  return { suites, patch: { base, head, changes, setupChanges } };
}

async function setupChangesOf(
  { cwd, runner, command, setup }: Suite,
  trees: [Tree, Tree],
  paths: readonly string[],
  required: readonly string[],
): Promise<string[]> {
  const steps = [{ command, cwd }, ...setup, ...required.map((line) => ({ command: line, cwd: "." }))];
  const commandsIn = (folder: string): string[] => steps.flatMap((step) => (step.cwd === folder ? step.command : []));
  const own = await runner.setupChanges(...trees, paths, commandsIn(cwd));
  return cwd === "." ? own : [...own, ...(await scriptChanges(...trees, paths, commandsIn(".")))];
}
