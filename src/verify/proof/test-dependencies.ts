import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import { parseJson } from "../../core/parse/json.ts";
import type { Git } from "../../system/git/git.ts";
import { isLockfile } from "../runners/lockfiles.ts";
import type { Patch } from "./suite-runs.ts";

const MAVEN_DEPENDENCY = /<dependency>[\s\S]*?<\/dependency>/g;

/** For each kind of manifest, what it says of the product. `old` is the base's version. */
const MANIFESTS: ReadonlyArray<[RegExp, (text: string, old: string) => unknown]> = [
  [/(^|\/)package\.json$/, (text) => ({ ...(parseJson(text) ?? { text }), devDependencies: undefined })],
  [/(^|\/)Cargo\.toml$/, cargoProduct],
  [
    /(^|\/)pom\.xml$/,
    (text) => lines(text.replaceAll(MAVEN_DEPENDENCY, (each) => (/<scope>test</.test(each) ? "" : each))),
  ],
  [/(^|\/)build\.gradle(\.kts)?$/, (text) => lines(text).filter((line) => !/^test[A-Z]\w+[ (][^{;]*$/.test(line))],
  // Go does not mark the modules of tests. But the old source imports none that is new.
  [
    /(^|\/)go\.mod$/,
    (text, old) =>
      goLines(text)
        .filter((line) => goLines(old).includes(line) || !/^\S+ v\S+$/.test(line))
        .sort(),
  ],
];

/**
 * The files by which a patch adds packages for its tests: manifests and their lockfiles. None if a manifest changes
 * anything else, because that may be part of the fix.
 */
export async function testDependencyFiles(git: Git, { base, head, changes }: Patch): Promise<string[]> {
  const paths = changes.map(({ path }) => path);
  const manifests = paths.filter((path) => MANIFESTS.some(([name]) => name.test(path)));
  for (const path of manifests) {
    const [before, after] = await Promise.all([git.readFile(base, path), git.readFile(head, path)]);
    if (before === undefined || after === undefined || !isOnlyForTests(path, before, after)) return [];
  }
  return manifests.length > 0 ? [...manifests, ...paths.filter(isLockfile)] : [];
}

export function isOnlyForTests(path: string, before: string, after: string): boolean {
  const [, product] = MANIFESTS.find(([name]) => name.test(path)) ?? [];
  return product !== undefined && isDeepStrictEqual(product(before, before), product(after, before));
}

function cargoProduct(text: string): unknown {
  try {
    return { ...parseToml(text), "dev-dependencies": undefined };
  } catch {
    return text;
  }
}

/** A requirement reads the same here whether or not it is in a block, or indirect. */
function goLines(text: string): string[] {
  return lines(text.replaceAll(/\/\/.*|^require\b ?\(?|^\)/gm, ""));
}

function lines(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}
