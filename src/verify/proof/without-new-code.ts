import type { Workbench } from "../../system/git/workbench.ts";
import { languageOf } from "../syntax/index.ts";
import type { Results } from "./results.ts";
import type { Patch } from "./suite-runs.ts";
import { listMissingNames, listNames, pruneTests } from "./test-edits/prune.ts";

/**
 * The patch without those of its tests that use code which it adds, or undefined if there are none to take out. `red`
 * is the run in which some of `testFiles` did not load on the old source.
 */
export async function commitWithoutTestsOfNewCode(
  bench: Workbench,
  { base, head, changes }: Patch,
  { red, testFiles }: { red: Results; testFiles: readonly string[] },
): Promise<string | undefined> {
  const { git } = bench;
  const read = async (path: string): Promise<[string, string]> => [path, (await git.readFile(head, path)) ?? ""];
  const namesIn = async (files: Array<[string, string]>): Promise<Set<string>> =>
    new Set((await Promise.all(files.map((file) => listNames(...file)))).flatMap((names) => [...names]));
  const code = changes.filter(({ path, change }) => change !== "deleted" && languageOf(path));
  const source = code.filter(({ path }) => !testFiles.includes(path));
  const tests = await Promise.all(code.filter((each) => !source.includes(each)).map(({ path }) => read(path)));
  const [used, offered] = [
    await namesIn(tests),
    await namesIn(await Promise.all(source.map(({ path }) => read(path)))),
  ];

  // Most tools stop at the first missing name. The others are known by being nowhere in the base.
  const shared = [...used].filter((name) => offered.has(name));
  const inBase = await git.try(["grep", "-hoIwF", "-f", "-", base], { input: `${shared.join("\n")}\n` });
  const old = new Set(inBase.stdout.toString().split("\n"));
  const reported = [...red.fileErrors.values()].flatMap(({ message }) => listMissingNames(message));
  const names = new Set(shared.filter((name) => !old.has(name) || reported.includes(name)));
  const modules = source.filter(({ change }) => change === "added").map(({ path }) => path);

  const pruned: Array<[string, string]> = [];
  for (const [path, text] of tests) {
    const left = await pruneTests(path, text, { names, modules });
    if (left !== text) pruned.push([path, left]);
  }
  if (pruned.length === 0) return undefined;
  const tree = await bench.writeFiles(head, pruned);
  return bench.commit({ tree, parents: [head], message: "Leave out the tests of new code" });
}
