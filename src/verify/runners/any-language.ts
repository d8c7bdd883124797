import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { readUntrustedFile } from "../../system/untrusted-file.ts";
import { findChangedPrograms } from "./expand-command.ts";
import { type Cause, type PatchFiles, type RunRequest, type TestResult, type Tree, WHOLE_SUITE } from "./runner.ts";

const TEST_FOLDER = /(^|\/)(x?t|tests?|specs?|e2e|fixtures|goldens?|test[-_]?data|__(tests|snapshots)__)\//i;
const TEST_FILE = /(^|\/)(test_[^/]*|([^/]*[._-])?(tests?|spec))\.\w+$|\.(t|bats)$|Tests?\.(java|kt|cs|php)$/;
const NOT_WALKED = new Set([".git", "node_modules", ".venv", "vendor"]);
const RUNNER_CONFIG =
  /(^|\/)(\.(proverc|taprc|rspec|mocharc\.\w+)|phpunit\.xml(\.dist)?|pytest\.ini|(jest|vitest|ava|playwright)\.config\.\w+)$/;
const REPLACES_ASSERTION =
  /\bassert(\/strict)?(["']\))?\.\w+ ?=[^=]|\*\{?["']?(Test::(More|Builder)::\w+|main::(is|ok|like|is_deeply))\b|\bTest\.prototype\.\w+ ?=[^=]/g;
const MISSING_CODE =
  /Cannot find (module|package)|does not provide an export|is not (a function|a constructor|defined)|Undefined subroutine|Can't locate |is not exported by|: (command )?not found|No such file or directory|ENOENT|cannot open|undefined (reference|method|function)|uninitialized constant|\b(ModuleNotFound|Import|Attribute|Name)Error\b|->can\(/;
const READS = /\b(readFile\w*|read_text|readString|readAll\w+|open|slurp|file_get_contents|grep|cat|sed|awk)\b/;

/** Recognises test files by the conventions of many languages, for the JUnit and TAP runners, which can serve any. */
export function isTestPath(path: string): boolean {
  // Maven and Gradle keep each kind of code in a source set, below which folders are only packages.
  const sourceSet = path.match(/(?:^|\/)src\/(\w+)\/(?:java|kotlin|groovy|scala|resources)\//)?.[1];
  return sourceSet ? /test|^it$/i.test(sourceSet) : TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** The plain files in a checkout, tracked or not, less dependencies. Links are not followed. */
export async function listCheckoutFiles(root: string): Promise<Set<string>> {
  const files = new Set<string>();
  const folders = [""];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (entry.isFile()) files.add(folder + entry.name);
      else if (entry.isDirectory() && !NOT_WALKED.has(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

/** Guesses why a test failed from the text of its error, in which paths are relative to the checkout. */
export function guessCause(text: string, files: ReadonlySet<string>): Cause | undefined {
  const places = text.replaceAll(/"?,? line (?=\d)|: (?=\d+:)/g, ":").split(/[\s()"'[\]]+/);
  const paths = places.flatMap((word) => word.match(/^(?:file:\/\/)?([^:]+)::?\d/)?.[1] ?? []).map(posix.normalize);
  if (paths.some((path) => files.has(path) && !isTestPath(path))) return "product_error";
  if (MISSING_CODE.test(text)) return "missing";
  if (/\btestTimeoutFailure\b|\btimed out after\b|\btimeout!/.test(text)) return "unfinished";
  return /\b(Type|Syntax|Reference)Error\b/.test(text) && !/Assertion/.test(text) ? "test_error" : undefined;
}

/** Marks the failed tests whose code, by the look of it, reads a watched file. */
export async function markSourceReaders(
  tests: readonly TestResult[],
  { root, watched }: RunRequest,
  files: ReadonlySet<string>,
): Promise<TestResult[]> {
  const failing = new Set(tests.filter(({ outcome }) => outcome === "failed").map(({ file }) => file));
  const reads = new Map<string, string>();
  for (const file of watched.length > 0 ? failing : []) {
    for (const path of file === WHOLE_SUITE ? [...files].filter(isTestPath) : [file]) {
      const lines = ((await readUntrustedFile(root, path)) ?? "").split("\n");
      const read = watched.find((source) => lines.some((line) => readsAsText(line, posix.basename(source))));
      if (read) reads.set(file, read);
    }
  }
  return tests.map((test) => ({ ...test, readSource: reads.get(test.file) }));
}

function readsAsText(line: string, name: string): boolean {
  if (/\.(java|kt|scala|cs)$/.test(name)) return line.includes(`/${name}"`) || line.includes(`"${name}"`);
  // Before the pipe, a script is being run, and it is its output that is read.
  const steps = line.includes(name) ? line.split(/[|;]|\$\(/) : [];
  return steps.some((step) => step.includes(name) && READS.test(step.slice(0, step.indexOf(name))));
}

/** The changed scripts, well-known config files, and source files that newly replace an assertion. */
export async function commonSetupChanges(patch: PatchFiles): Promise<string[]> {
  const { base, head, changed } = patch;
  // A script among the tests is judged as one: the base's version of it runs against the fix.
  const programs = (await findChangedPrograms(patch)).filter((path) => !isTestPath(path));
  const found: string[] = [];
  for (const path of changed) {
    const count = async (tree: Tree): Promise<number> =>
      (await tree.read(path))?.match(REPLACES_ASSERTION)?.length ?? 0;
    const disarms = /\.([cm]?[jt]s|p[lm]|t)$/.test(path) && (await count(head)) > (await count(base));
    if (disarms || programs.includes(path) || RUNNER_CONFIG.test(path)) found.push(path);
  }
  return found;
}
