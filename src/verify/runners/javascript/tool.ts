import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packageFile } from "../../../system/package-files.ts";
import { expandCommand, findChangedPrograms } from "../expand-command.ts";
import { detectInstall, hasTestScript, type Manifest, readManifest, splitWords } from "../npm.ts";
import type { PatchFiles, Runner, Tree } from "../runner.ts";
import { instrument } from "./instrument.ts";
import { isTestPath, shadowsHelper } from "./paths.ts";
import { readReport } from "./report.ts";

const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;
/** Scripts often set NODE_OPTIONS afresh, as Jest's manual tells them to. */
const KEEP_OPTIONS = `case $NODE_OPTIONS in *"$options"*) ;; *) export NODE_OPTIONS="$options $NODE_OPTIONS" ;; esac`;

/** Settings whose value names code for the runner to load. The value is a list, a map, YAML's items or a line. */
const LOADING_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|reporters?|snapshot(?:Serializers|Resolver|Environment)|(?:testE|e)nvironment|test(?:Runner|Sequencer|ResultsProcessor)|runner|resolver|transform|preset|require|import|loader|file|extends)["']?\s{0,9}:\s{0,99}(\[[^\]]{0,2000}|\{[^}]{0,2000}|(?:- .{0,300}\s{0,99}){1,50}|.{0,300})/g;
const RELATIVE_IMPORT = /\b(?:from |import |require\(|import\()["'](\.[^"'\n]{1,300})/g;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".jsx", ".tsx", "/index.js", "/index.ts"];
/** A dependency's source, where it is not a version from the registry. */
const OTHER_SOURCE = /^(?!catalog:|workspace:).*[:/]/;

interface ConfigRules {
  /** The tool's package. */
  name: string;
  /** The keys of package.json that configure it. */
  manifestKeys: readonly string[];
  isConfig(path: string, base: Tree): boolean;
  /** Whether the tool loads an added file that no config names, as Jest does with `__mocks__`. */
  loadsImplicitly?(path: string, manifest: Manifest): boolean;
}

/** A test runner that is installed as a package. Its counterpart is runtime/<name>/adapt.cjs. */
export interface Tool extends ConfigRules {
  name: Runner["name"];
  defaultCommand: string;
  /** Matches a word of a command line that starts the tool. */
  program: RegExp;
  env?: NodeJS.ProcessEnv;
}

export function toolRunner(tool: Tool): Runner {
  const { name, defaultCommand } = tool;
  const preload = packageFile("runtime", "javascript", "preload.cjs");
  return {
    name,
    defaultCommand,
    toolchain: "node",
    detect: (tree, configured) => detect(tool, tree, configured),
    detectSetup: detectInstall,
    isTestPath,
    async setupChanges(patch) {
      const { base, changed } = patch;
      const scripts = await findChangedPrograms(patch);
      const configs = await findChangedConfigs(tool, patch);
      return changed.filter((path) => scripts.includes(path) || configs.includes(path) || shadowsHelper(path, base));
    },
    prepare: (request) =>
      instrument({ ...request, env: { ...request.env, ...tool.env } }, { runner: name, preload, shim: KEEP_OPTIONS }),
    parse: readReport,
  };
}

async function detect(tool: Tool, tree: Tree, configured: string | undefined): Promise<string | undefined> {
  const command = configured ?? "npm test";
  const words = splitWords((await expandCommand(tree, command)).replace(COMMENT_LINE, ""));
  if (words.some((word) => tool.program.test(word))) return command;

  const manifest = await readManifest(tree);
  const isInstalled = tool.name in { ...manifest.dependencies, ...manifest.devDependencies };
  return !configured && !hasTestScript(manifest) && isInstalled ? tool.defaultCommand : undefined;
}

/** The changed paths that configure a tool, or that its configuration loads. */
async function findChangedConfigs(rules: ConfigRules, patch: PatchFiles): Promise<string[]> {
  const { base, head, changed, commands } = patch;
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
