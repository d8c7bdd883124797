import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { findChangedPrograms } from "../expand-command.ts";
import { type Manifest, readManifest } from "../npm.ts";
import type { PatchFiles } from "../runner.ts";
import { isTestPath, shadowsHelper } from "./paths.ts";
import { declaresTests, isInstalled, isNamed, listWords, type Tool } from "./tool.ts";
import { TOOLS } from "./tools.ts";

/** Settings whose value names code for the runner to load. The value is a list, a map, YAML's items or a line. */
const LOADING_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|reporters?|snapshot(?:Serializers|Resolver|Environment)|(?:testE|e)nvironment|test(?:Runner|Sequencer|ResultsProcessor)|runner|resolver|transform|preset|require|import|loader|file|extends|preload|before|after)["']?\s{0,9}(?::|(?<=preload ?)=)\s{0,99}(\[[^\]]{0,2000}|\{[^}]{0,2000}|(?:- .{0,300}\s{0,99}){1,50}|.{0,300})/g;
const RELATIVE_IMPORT = /\b(?:from |import |require\(|import\()["'](\.[^"'\n]{1,300})/g;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".jsx", ".tsx", "/index.js", "/index.ts"];
/** A dependency's source, where it is not a version from the registry. */
const OTHER_SOURCE = /^(?!catalog:|workspace:).*[:/]/;

export async function setupChanges(patch: PatchFiles): Promise<string[]> {
  const { base, changed, commands } = patch;
  const words = await listWords(base, commands.join("\n"));
  const found = new Set<string>();
  for (const path of await findChangedPrograms(patch)) {
    // In `node test/a.test.js` the program is a test, and tests may be added to.
    if (!isTestPath(path) || !(await declaresTests(TOOLS, base, path))) found.add(path);
  }
  for (const tool of await listPlausibleTools(patch, words)) {
    for (const path of await findChangedConfigs(tool, patch, words)) found.add(path);
  }
  return changed.filter((path) => found.has(path) || shadowsHelper(path, patch));
}

/** Nothing has run yet, so this is each tool that the project shows a sign of. Behind a wrapper, it may be any. */
async function listPlausibleTools({ base, head }: PatchFiles, words: readonly string[]): Promise<readonly Tool[]> {
  if (!TOOLS.some((tool) => isNamed(tool, words))) return TOOLS;
  const manifest = await readManifest(head);
  const paths = [...base.paths, ...head.paths];
  const hasOwnConfig = ({ name, isConfig }: Tool): boolean =>
    name in manifest || paths.some((path) => isConfig(path, base) && posix.basename(path).includes(name));
  return TOOLS.filter((tool) => isNamed(tool, words) || isInstalled(tool, manifest) || hasOwnConfig(tool));
}

/** The changed paths that configure a tool, or that its configuration loads. */
async function findChangedConfigs(tool: Tool, patch: PatchFiles, words: readonly string[]): Promise<string[]> {
  const { base, head, changed } = patch;
  const named = words.filter((_, index) => /^(-c|--config)$/.test(words[index - 1] ?? "")).map(posix.normalize);
  const configs = [...named, ...[...base.paths].filter((path) => tool.isConfig(path, base))];
  const manifest = await readManifest(base);
  const loaded = new Set(pathsLoaded(JSON.stringify(settingsIn(manifest, tool)), "."));
  for (const path of configs) {
    for (const file of pathsLoaded((await base.read(path)) ?? "", posix.dirname(path))) loaded.add(file);
  }

  const isLoaded = (path: string): boolean =>
    loaded.has(path) || (!base.paths.has(path) && tool.loadsImplicitly?.(path, manifest) === true);
  const found = changed.filter((path) => tool.isConfig(path, base) || isLoaded(path));
  for (const path of changed.filter((each) => posix.basename(each) === "package.json")) {
    const [before, after] = [await readManifest(base, path), await readManifest(head, path)];
    if (!isDeepStrictEqual(settingsIn(before, tool), settingsIn(after, tool))) found.push(path);
  }
  return found;
}

/** A new version of the tool is an ordinary change; another package under its name is not. */
function settingsIn(manifest: Manifest, { name, manifestKeys }: Tool): unknown[] {
  const source = manifest.devDependencies[name] ?? manifest.dependencies[name] ?? "";
  return [OTHER_SOURCE.test(source) && source, ...manifestKeys.map((key) => manifest[key])];
}

/** Config is often code, which must not be run here, so this goes by its text. A computed path is missed. */
function pathsLoaded(text: string, folder: string): string[] {
  const values = [...text.matchAll(LOADING_SETTING), ...text.matchAll(RELATIVE_IMPORT)];
  const words = values.flatMap(([, value = ""]) => value.replaceAll("<rootDir>", ".").match(/[\w@./-]+/g) ?? []);
  const stems = words.flatMap((word) => [word, word.replace(/\.js$/, "")]);
  return stems.flatMap((stem) => ENDINGS.map((ending) => posix.join(folder, stem + ending)));
}
