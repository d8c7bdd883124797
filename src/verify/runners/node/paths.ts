import { isAbsolute, relative } from "node:path";

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|fixtures|goldens?|test[-_]?(utils?|helpers?|support|data)|__(tests|fixtures|mocks|snapshots)__)\//;
const TEST_FILE = /(^|\/)(test(-[^/]*)?|[^/]*[._-](test|spec))\.[cm]?[jt]sx?(\.snap(shot)?)?$/;

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** `file` relative to the checkout, or undefined when it belongs to Node, a dependency or the machine. */
export function ownPath(root: string, file: string | undefined): string | undefined {
  if (!file || !isAbsolute(file)) return undefined;
  const path = relative(root, file);
  return /^\.\.\/|(^|\/)node_modules\//.test(path) ? undefined : path;
}
