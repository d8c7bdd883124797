import { posix } from "node:path";
import { prepareLauncher } from "../compiled/launcher.ts";
import { expandCommand, findChangedPrograms } from "../expand-command.ts";
import type { PatchFiles, Runner, RunRequest, Tree } from "../runner.ts";
import { readReport } from "./report.ts";
import { isTestFile, isTestPath, parseDeclarations, readDeclarations, TEST_NAME } from "./source.ts";

const RUNS_GO_TEST = /\b(go|GO\w*[)}]?)"? +(-C \S+ +)?test\b|\bgotestsum\b/;
const REPLACED_TEST_TOOL = /(testify|go-cmp|gomega|ginkgo|gotest\.tools|quicktest)\S*( \S+)? =>.*/g;

export const goRunner: Runner = {
  name: "go",
  toolchain: "go",
  defaultCommand: "go test ./...",
  detect,
  // Either one also fetches a newer Go, if go.mod asks for one.
  detectSetup: async ({ paths }) => (paths.has("vendor/modules.txt") ? "go version" : "go mod download"),
  isTestPath,
  sharesBuild: (one, other) => isTestFile(one) && isTestFile(other) && posix.dirname(one) === posix.dirname(other),
  async setupChanges(patch) {
    const found = await findChangedPrograms(patch);
    for (const path of patch.changed) if (await changesTestMainOrReplace(path, patch)) found.push(path);
    return found;
  },
  prepare: async (request) => prepareLauncher("go", request, await describeNarrowing(request)),
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  if (configured) return RUNS_GO_TEST.test(await expandCommand(tree, configured)) ? configured : undefined;
  if (tree.paths.has("package.json") && ![...tree.paths].some(isTestFile)) return undefined;
  if (tree.paths.has("go.work")) return "go test $(go list -m -f '{{.Path}}/...')";
  return tree.paths.has("go.mod") ? goRunner.defaultCommand : undefined;
}

/** TestMain decides whether a package's tests run at all, and a `replace` can swap out their assertions. */
async function changesTestMainOrReplace(path: string, { base, head }: PatchFiles): Promise<boolean> {
  const { dir, base: name } = posix.parse(path);
  if (name === "go.work") return true;
  const hasOldTests = (): boolean => [...base.paths].some((each) => isTestFile(each) && posix.parse(each).dir === dir);
  if (name !== "go.mod" && !(isTestFile(path) && hasOldTests())) return false;
  const hooksIn = async (tree: Tree): Promise<string | undefined> => {
    const text = (await tree.read(path)) ?? "";
    return name === "go.mod" ? text.match(REPLACED_TEST_TOOL)?.join() : (await parseDeclarations(text)).get("TestMain");
  };
  return (await hooksIn(base)) !== (await hooksIn(head));
}

/**
 * Go cannot run single files, so each file is turned into the names of its tests, for `-run`. On the old source, the
 * launcher may leave out those of their declarations that do not compile, except the ones that run by themselves.
 */
async function describeNarrowing({ root, only, lacking }: RunRequest): Promise<object> {
  if (!only) return {};
  const tests: Record<string, string[]> = {};
  const declarations: Record<string, string[]> = {};
  for (const file of only) {
    const path = posix.join(root, file);
    const declared = [...(await readDeclarations(root, file))];
    const names = declared.flatMap(([name]) => (TEST_NAME.test(name) ? name : []));
    tests[posix.dirname(path)] = [...(tests[posix.dirname(path)] ?? []), ...names];
    declarations[path] = declared.flatMap(([name, text]) => (/^(init|TestMain|_)$/.test(name) ? [] : text));
  }
  return { only: tests, declarations: lacking && declarations };
}
