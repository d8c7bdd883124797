import { mkdir, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { codeOf, HearsayError } from "../core/errors.ts";
import { isReplacedByOthers, whyCommandWaits } from "./checkout/drift.ts";
import { findNearestRoot, findRoot } from "./checkout/root.ts";
import { type Recall, readTargetSettings, type TargetSettings } from "./checkout/target-settings.ts";
import { findWorkTree, readWhenSettled } from "./checkout/work-tree.ts";
import { CONFIG_FILE, parseConfig, readConfigFile } from "./config-file.ts";
import { Git } from "./git/git.ts";

export { CONFIG_FILE, DATA_FOLDER, parseConfig } from "./config-file.ts";

/** In a claimed workspace, this file holds the path of the project that the task belongs to. */
export const WORKSPACE_MARKER = ".git/hearsay-project";

/** A project's folder and the operator's settings: the target's hearsay.yaml, with the operator's uncommitted edits. */
export interface Settings extends TargetSettings {
  root: string;
  /** Absolute. The file need not exist. */
  configFile: string;
  /** `--config` named the file, so it counts as it is on disk. */
  isNamed?: boolean;
}

/** `namedFile` is the `--config` flag: unlike hearsay.yaml, it has to exist. */
export async function loadSettings(
  cwd: string,
  namedFile?: string,
  recall: Recall = async () => undefined,
): Promise<Settings> {
  if (namedFile) {
    const configFile = resolve(cwd, namedFile);
    const config = parseConfig(namedFile, (await readConfigFile(configFile, namedFile, true)) ?? "");
    return { root: findNearestRoot(cwd), configFile, config, isNamed: true };
  }
  const root = await findRoot(cwd);
  const configFile = join(root, CONFIG_FILE);
  const name = relative(cwd, configFile);
  const tree = findWorkTree(root);
  try {
    if (tree) {
      const read = (): ReturnType<typeof readTargetSettings> =>
        readTargetSettings({ root, tree, configFile, name, recall });
      const { isEdited: _, ...settings } = await readWhenSettled(tree, configFile, read);
      return withoutRedirectedPaths({ root, configFile, ...settings });
    }
  } catch (error) {
    // The inbox also works in a folder that git refuses to read, unless that would pass over a known target.
    if (codeOf(error) !== "git_failed" || (await new Git(root).root()) || (await recall(root))?.branch) throw error;
  }
  return { root, configFile, config: parseConfig(name, (await readConfigFile(configFile, name)) ?? "") };
}

/** A branch could make a shared folder a link to any other, and so open that one to the sandbox. */
function withoutRedirectedPaths(settings: Settings): Settings {
  const { config, drift } = settings;
  if (!drift) return settings;
  const keep = (paths: string[]): string[] => paths.filter((path) => !isReplacedByOthers(settings, path));
  const { read, write } = config.sandbox_paths;
  return { ...settings, config: { ...config, sandbox_paths: { read: keep(read), write: keep(write) } } };
}

/** `whyCommandWaits` for the checkout as it is this moment. Call it just before the command starts. */
export async function whyCommandWaitsNow(settings: Settings, command: string): Promise<string | undefined> {
  const { root, settingsBranch: branch } = settings;
  if (branch === undefined) return undefined;
  try {
    const now = await loadSettings(root, undefined, async () => ({ branch }));
    return now.checkoutFault?.message ?? whyCommandWaits(now, command);
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return error.message;
  }
}

export async function createDataFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The folder ignores itself, so private feedback stays out of git whatever the project's .gitignore says.
  await writeFile(join(folder, ".gitignore"), "*\n");
}
