import { join, posix } from "node:path";
import { isInside } from "../../system/paths.ts";
import type { PatchFiles, Report, Runner, RunRequest, Tree } from "../runners/runner.ts";

/** Adapts a runner to a folder of a monorepo. It sees paths from that folder, and its caller from the root. */
export function inFolder(runner: Runner, cwd: string): Runner {
  if (cwd === ".") return runner;
  const fromFolder = (path: string): string => posix.relative(`/${cwd}`, `/${path}`);
  const fromRoot = (path: string): string => posix.join(cwd, path);
  const localRequest = (request: RunRequest): RunRequest => ({
    ...request,
    root: join(request.root, cwd),
    only: request.only?.map(fromFolder),
    watched: request.watched.map(fromFolder),
    lacking: request.lacking?.map(fromFolder),
  });
  const { graftTests, sharesBuild } = runner;
  return {
    ...runner,
    detect: (tree, configured) => runner.detect(subtree(tree, cwd), configured),
    detectSetup: (tree) => runner.detectSetup(subtree(tree, cwd)),
    // Helpers that suites share lie outside the folder.
    isTestPath: (path) => runner.isTestPath(isInside(cwd, path) ? fromFolder(path) : path),
    sharesBuild: sharesBuild && ((one, other) => sharesBuild(fromFolder(one), fromFolder(other))),
    graftTests: graftTests && ((path, source, donor) => graftTests(fromFolder(path), source, donor)),
    setupChanges: (patch) => changesInFolder(runner.setupChanges, cwd, patch),
    prepare: (request) => runner.prepare(localRequest(request)),
    async parse(request, stdout) {
      const report = await runner.parse(localRequest(request), stdout);
      return report && withPaths(report, fromRoot);
    },
  };
}

/** Shows `find` the patch as it looks from `cwd`, and gives its paths from the root. */
export async function changesInFolder(
  find: Runner["setupChanges"],
  cwd: string,
  { base, head, changed, commands }: PatchFiles,
): Promise<string[]> {
  const paths = changed.map((path) => posix.relative(`/${cwd}`, `/${path}`));
  const found = await find({ base: subtree(base, cwd), head: subtree(head, cwd), changed: paths, commands });
  return found.map((path) => posix.join(cwd, path));
}

export function subtree(tree: Tree, cwd: string): Tree {
  if (cwd === ".") return tree;
  const inside = [...tree.paths].filter((path) => isInside(cwd, path));
  return {
    ...tree,
    paths: new Set(inside.map((path) => path.slice(cwd.length + 1))),
    read: (path) => tree.read(posix.join(cwd, path)),
  };
}

function withPaths(report: Report, moved: (path: string) => string): Report {
  return {
    ...report,
    files: report.files.map(moved),
    tests: report.tests.map((test) => ({
      ...test,
      file: moved(test.file),
      readSource: test.readSource && moved(test.readSource),
    })),
    pruned: report.pruned?.map(([file, text]) => [moved(file), text]),
    fileErrors: new Map([...report.fileErrors].map(([file, failure]) => [moved(file), failure])),
  };
}
