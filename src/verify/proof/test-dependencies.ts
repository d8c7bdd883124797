import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { FileChange, Git } from "../../system/git/git.ts";

const NPM_LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/;

/**
 * The files by which a patch adds packages for its tests: manifests and their lockfiles. None if a manifest changes
 * anything besides `devDependencies`, because that may be part of the fix.
 */
export async function testDependencyFiles(
  git: Git,
  { base, head, changes }: { base: string; head: string; changes: readonly FileChange[] },
): Promise<string[]> {
  const paths = changes.map(({ path }) => path);
  const manifests = paths.filter((path) => posix.basename(path) === "package.json");
  for (const path of manifests) {
    const [before, after] = await Promise.all([base, head].map((commit) => productPart(git, commit, path)));
    if (!before || !isDeepStrictEqual(before, after)) return [];
  }
  return manifests.length > 0 ? [...manifests, ...paths.filter((path) => NPM_LOCKFILE.test(path))] : [];
}

async function productPart(git: Git, commit: string, path: string): Promise<object | undefined> {
  const text = await git.readFile(commit, path);
  try {
    return { ...JSON.parse(text ?? ""), devDependencies: undefined };
  } catch {
    return undefined;
  }
}
