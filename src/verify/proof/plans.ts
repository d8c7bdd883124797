import type { Checks, RunnerName } from "../../core/config/config.ts";
import type { ProvenTest } from "../../core/records/evidence.ts";
import { globMatcher } from "../../system/path-scope.ts";
import { isInside } from "../../system/paths.ts";

/** Files that no suite needs to cover. */
const PROSE = /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README|CODEOWNERS)(\.txt)?$/;

/** What the config says of a suite. `checks.test` is one with no name and no paths, which every patch runs. */
export interface Plan {
  name?: string;
  cwd: string;
  paths?: readonly string[];
  runner?: RunnerName;
  command?: string;
  reports?: string;
  setup?: string;
}

export function plansOf({ test, suites }: Pick<Checks, "test" | "suites">): Plan[] {
  const named = (suites ?? []).map((suite) => ({ name: suite.cwd, paths: [suite.cwd], ...suite }));
  return test || !suites ? [{ cwd: ".", ...test }, ...named] : named;
}

/** The suites that a change to `changed` calls for. Code that no suite covers may matter to any of them. */
export function plansFor(plans: readonly Plan[], changed: readonly string[]): Plan[] {
  const touched = new Set(plans.filter(({ paths }) => !paths));
  const coverage = plans.map((plan) => ({ plan, covers: matcher(plan.paths ?? []) }));
  for (const path of changed) {
    const covering = coverage.filter(({ covers }) => covers(path));
    if (covering.length === 0 && !PROSE.test(path)) return [...plans];
    for (const { plan } of covering) touched.add(plan);
  }
  return plans.filter((plan) => touched.has(plan));
}

/** The suite that runs a proven test. Suites may have been renamed or split since the proof. */
export function homeOf(plans: readonly Plan[], { suite, file }: ProvenTest): Plan | undefined {
  const around = plans.filter(({ cwd }) => holds(cwd, file)).sort((a, b) => b.cwd.length - a.cwd.length);
  return plans.find(({ name }) => name === suite) ?? around[0];
}

/** A check's name, which in a monorepo begins with its suite's. */
export function checkName({ name }: Pick<Plan, "name">, purpose: string): string {
  return name ? `${name}: ${purpose}` : purpose;
}

function matcher(patterns: readonly string[]): (path: string) => boolean {
  const matches = globMatcher(patterns);
  return (path) => patterns.some((folder) => holds(folder, path)) || matches(path);
}

function holds(folder: string, path: string): boolean {
  return folder === "." || isInside(folder, path);
}
