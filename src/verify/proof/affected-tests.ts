import { posix } from "node:path";
import { type Git, splitOnNul } from "../../system/git/git.ts";
import { WHOLE_SUITE } from "../runners/runner.ts";
import { languageOf } from "../syntax/index.ts";

/** What a snapshot's path has in addition to that of its test file. */
const SNAPSHOT = /(?<=^|\/)(__|tap-)?snapshots(__)?\/|\.snap(shot)?$|(?<=\.[cm]?[jt]sx?)\.test\.cjs$/g;

export interface TestFiles {
  /** The files that the runner starts. */
  entries: ReadonlySet<string>;
  /** Those, and their helpers and data. */
  isTest(path: string): boolean;
}

/**
 * Finds the test files that a change to `changed` can affect: those files, the files built from them, and any test that
 * mentions them or their folder, directly or through helpers. Returning too many only costs time.
 */
export async function findAffectedTestFiles(
  git: Git,
  commit: string,
  changed: readonly string[],
  { entries, isTest }: TestFiles,
): Promise<string[]> {
  const reached = new Set(changed.flatMap((path) => [path, path.replace(SNAPSHOT, "")]));
  let frontier = changed;
  while (frontier.length > 0) {
    const users = await filesMentioning(
      git,
      commit,
      frontier.flatMap((path) => listSearchTerms(path, entries.has(path))),
    );
    frontier = users.filter((path) => isTest(path) && !reached.has(path));
    for (const path of frontier) reached.add(path);
  }
  const tracked = new Set(await git.listFiles(commit));
  const stems = new Set([...reached].map(fileStem));
  // Tests get the fixtures of a conftest.py above them without naming it.
  const scopes = [...reached].flatMap((path) => path.match(/^(.*\/|)conftest\.py$/)?.[1] ?? []);
  const affected = [...entries].filter(
    (entry) =>
      reached.has(entry) ||
      (posix.basename(entry) === WHOLE_SUITE && changed.length > 0) ||
      (!tracked.has(entry) && stems.has(fileStem(entry))) ||
      scopes.some((scope) => entry.startsWith(scope)),
  );
  // An entry may load every file beside it, and name none.
  const folders = changed.filter((path) => isTest(path) && languageOf(path)).map(posix.dirname);
  return affected.length > 0 ? affected : [...entries].filter((entry) => folders.includes(posix.dirname(entry)));
}

function fileStem(path: string): string {
  return posix.parse(path).name;
}

/** The strings by which code may refer to a file. One that the runner does not start is often loaded by its folder. */
function listSearchTerms(path: string, isEntry: boolean): string[] {
  const { dir, name, ext } = posix.parse(path);
  const folders = dir.split("/").filter((folder) => !/^(tests?|src|)$/.test(folder));
  const words = isEntry ? [name] : [name, ...folders];
  // A word counts only as part of a path or a string, or "test" would match every file. Python and
  // the JVM's languages use bare names.
  const inPaths = words.flatMap((word) => [`/${word}`, `"${word}`, `'${word}`]);
  return /^\.(py|java|kt|groovy|scala)$/.test(ext) ? [...inPaths, ` ${name}`, `.${name}`, `(${name}`] : inPaths;
}

async function filesMentioning(git: Git, commit: string, names: string[]): Promise<string[]> {
  const { stdout } = await git.try(["grep", "-lzIF", "-f", "-", commit], { input: `${names.join("\n")}\n` });
  return splitOnNul(stdout.toString()).map((entry) => entry.slice(commit.length + 1));
}
