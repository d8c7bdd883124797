import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isInside } from "../../../system/paths.ts";
import type { PatchFiles, Tree } from "../runner.ts";

const TEST_FOLDER =
  /(^|\/)(tests?|test-d|specs?|e2e|fixtures|goldens?|test[-_]?(utils?|helpers?|support|data)|__(tests|fixtures|mocks|snapshots)__)\//;
const TEST_FILE = /(^|\/)(test(-[^/]*)?|[^/]*[._-](test|spec)(-d)?|[^/]*\.tst)\.[cm]?[jt]sx?(\.snap(shot)?)?$/;
/** Packages, and the files with which Yarn loads them. */
const INSTALLED = /(^|\/)(node_modules\/|\.yarn\/|\.pnp\.[\w.]+$)/;

const FILES_SAMPLED = 20;

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path) || path.endsWith(".snap");
}

/** Enough of a package's test code to tell its habits by. */
export function listTestSample({ paths }: Tree): string[] {
  return [...paths].filter((path) => isTestPath(path) && /\.[cm]?[jt]s$/.test(path)).slice(0, FILES_SAMPLED);
}

/**
 * `file` relative to the suite's folder, or undefined when it belongs to Node, a dependency or the machine. A sibling
 * in a workspace is part of the project.
 */
export function toProjectPath(root: string, file: string | undefined): string | undefined {
  if (!file || !isAbsolute(file)) return undefined;
  const path = relative(root, file);
  const isOutside = path.startsWith("../") && !isInside(findCheckout(root) ?? root, file);
  return isOutside || INSTALLED.test(path) ? undefined : path;
}

function findCheckout(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findCheckout(dirname(folder));
}

/** An added file that Node would resolve in place of one that the base's tests load. */
export function shadowsHelper(path: string, { base, head }: Pick<PatchFiles, "base" | "head">): boolean {
  if (base.paths.has(path) || !isTestPath(path)) return false;
  const stem = path.replace(/\.[cm]?[jt]sx?$/, "");
  // A file that is converted to TypeScript comes after its old self, which the base's tests still find.
  const isConverted = (old: string): boolean => old === `${stem}.js` && /\.tsx?$/.test(path) && !head.paths.has(old);
  const shadowed = [".js", ".ts", "/index.js", "/index.ts"].map((end) => stem + end);
  return /^tests?\/node_modules\//.test(path) || shadowed.some((old) => base.paths.has(old) && !isConverted(old));
}
