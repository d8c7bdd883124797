import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expandCommand } from "../expand-command.ts";
import { type Manifest, readManifest, splitWords } from "../npm.ts";
import type { Tree } from "../runner.ts";

/** Settings whose value names code for the runner to load. The value is a list, a map, YAML's items or a line. */
const LOADING_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|reporters?|snapshot(?:Serializers|Resolver|Environment)|(?:testE|e)nvironment|test(?:Runner|Sequencer|ResultsProcessor)|runner|resolver|transform|preset|require|import|loader|file|extends)["']?\s{0,9}:\s{0,99}(\[[^\]]{0,2000}|\{[^}]{0,2000}|(?:- .{0,300}\s{0,99}){1,50}|.{0,300})/g;
const RELATIVE_IMPORT = /\b(?:from |import |require\(|import\()["'](\.[^"'\n]{1,300})/g;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".jsx", ".tsx", "/index.js", "/index.ts"];
/** A dependency's source, where it is not a version from the registry. */
const OTHER_SOURCE = /^(?!catalog:|workspace:).*[:/]/;

export interface ConfigRules {
  /** The tool's package. */
  name: string;
  /** The keys of package.json that configure it. */
  manifestKeys: readonly string[];
  isConfig(path: string, base: Tree): boolean;
  /** Whether the tool loads an added file that no config names, as Jest does with `__mocks__`. */
  loadsImplicitly?(path: string, manifest: Manifest): boolean;
}

interface Change {
  base: Tree;
  head: Tree;
  changed: readonly string[];
  commands: readonly string[];
}

/** The changed paths that configure a tool, or that its configuration loads. */
export async function findChangedConfigs(
  rules: ConfigRules,
  { base, head, changed, commands }: Change,
): Promise<string[]> {
  const words = splitWords(await expandCommand(base, commands.join("\n")));
  const named = words.filter((_, index) => /^(-c|--config)$/.test(words[index - 1] ?? "")).map(posix.normalize);
  const configs = [...named, ...[...base.paths].filter((path) => rules.isConfig(path, base))];
  const manifest = await readManifest(base);
  const loaded = new Set(pathsLoaded(JSON.stringify(settingsIn(manifest, rules)), "."));
  for (const path of configs) {
    for (const file of pathsLoaded((await base.read(path)) ?? "", posix.dirname(path))) loaded.add(file);
  }

  const isLoaded = (path: string): boolean =>
    loaded.has(path) || (!base.paths.has(path) && rules.loadsImplicitly?.(path, manifest) === true);
  const found = changed.filter((path) => rules.isConfig(path, base) || isLoaded(path));
  for (const path of changed.filter((each) => posix.basename(each) === "package.json")) {
    const [before, after] = [await readManifest(base, path), await readManifest(head, path)];
    if (!isDeepStrictEqual(settingsIn(before, rules), settingsIn(after, rules))) found.push(path);
  }
  return found;
}

/** A new version of the tool is an ordinary change; another package under its name is not. */
function settingsIn(manifest: Manifest, { name, manifestKeys }: ConfigRules): unknown[] {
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
