import type { Checks, RunnerName } from "../../core/config/config.ts";
import type { ProvenTest } from "../../core/records/evidence.ts";
import { globMatcher } from "../../system/path-scope.ts";
import { isInside } from "../../system/paths.ts";
import type { Build } from "../runners/packages/builds.ts";

/** Files that no suite needs to cover. */
const PROSE = /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README|CODEOWNERS)(\.txt)?$/;

/** What the config or the layout says of a suite. `checks.test` is one with no name and no paths, which every patch runs. */
export interface SuiteConfig {
  name?: string;
  cwd: string;
  paths?: readonly string[];
  runner?: RunnerName;
  command?: string;
  reports?: string;
  setup?: string;
  /** For a package that was found in a workspace: its test script, and what has to be built before it. */
  script?: string;
  builds?: readonly Build[];
  /** Its tests give no results here, so only a change to its own `paths` runs it. */
  isOptional?: boolean;
}

export function listSuiteConfigs({ test, suites }: Pick<Checks, "test" | "suites">): SuiteConfig[] {
  const named = (suites ?? []).map((suite) => ({ name: suite.cwd, paths: [suite.cwd], ...suite }));
  return test || !suites ? [{ cwd: ".", ...test }, ...named] : named;
}

/** Selects the suites whose paths a change touches, or all of them if it touches code that none covers. */
export function selectSuitesForChange(configs: readonly SuiteConfig[], changed: readonly string[]): SuiteConfig[] {
  const touched = new Set(configs.filter(({ paths }) => !paths));
  const coverage = configs.map((config) => ({ config, covers: pathMatcher(config.paths ?? []) }));
  for (const path of changed) {
    const covering = coverage.filter(({ covers }) => covers(path));
    for (const { config } of covering) touched.add(config);
    if (covering.length > 0 || PROSE.test(path)) continue;
    for (const config of configs) if (!config.isOptional) touched.add(config);
  }
  return configs.filter((config) => touched.has(config));
}

/** The suite that runs a proven test. Suites may have been renamed or split since the proof. */
export function findSuiteOfTest(configs: readonly SuiteConfig[], { suite, file }: ProvenTest): SuiteConfig | undefined {
  const around = configs.filter(({ cwd }) => folderContains(cwd, file)).sort((a, b) => b.cwd.length - a.cwd.length);
  return configs.find(({ name }) => name === suite) ?? around[0];
}

/** A check's name, which in a monorepo begins with its suite's. */
export function checkName({ name }: Pick<SuiteConfig, "name">, purpose: string): string {
  return name ? `${name}: ${purpose}` : purpose;
}

function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matches = globMatcher(patterns);
  return (path) => patterns.some((folder) => folderContains(folder, path)) || matches(path);
}

function folderContains(folder: string, path: string): boolean {
  return folder === "." || isInside(folder, path);
}
