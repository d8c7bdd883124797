import { posix } from "node:path";
import { isTestPath } from "../any-language.ts";

const SOURCE = /\.(java|kt|groovy|scala|py|rb|php|cs)$/;
const BUILT = /^(?:(?!src\/)[^/]+\/)*(target|build)\//;

/** The file that holds a class. `near` is a path in the same module, for classes that several modules have. */
export type SourceFinder = (className: string, near: string) => string | undefined;

export function sourceFinder(files: ReadonlySet<string>): SourceFinder {
  const byStem = new Map<string, string[]>();
  for (const path of files) {
    if (!SOURCE.test(path) || BUILT.test(path)) continue;
    const { name } = posix.parse(path);
    byStem.set(name, [...(byStem.get(name) ?? []), path]);
  }
  return (className, near) => {
    const parts = (className.split("$")[0] ?? "").split(/[.\\]/).slice(0, 50);
    // In Python the class follows its module's name.
    for (const end of [parts.length, parts.length - 1]) {
      const stem = parts[end - 1] ?? "";
      const ending = `/${parts.slice(0, end).join("/")}.`;
      const named = byStem.get(stem) ?? [];
      const exact = named.filter((path) => `/${path}`.includes(ending));
      // Only Java makes folders follow packages.
      const found = exact.length > 0 ? exact : named.filter((path) => isTestPath(path) && !path.endsWith(".java"));
      if (found.length > 0)
        return found.toSorted((a, b) => commonPrefixLength(b, near) - commonPrefixLength(a, near))[0];
    }
    return undefined;
  };
}

function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
