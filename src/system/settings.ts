import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { Config } from "../core/config/config.ts";
import { codeOf, invalid, messageOf } from "../core/errors.ts";
import { parseYaml } from "./yaml.ts";

export const CONFIG_FILE = "hearsay.yaml";
export const DATA_FOLDER = ".hearsay";
/** In a claimed workspace, this file holds the path of the project that the task belongs to. */
export const WORKSPACE_MARKER = ".git/hearsay-project";

/** A project's folder and the operator's settings, as they are on disk. */
export interface Settings {
  root: string;
  /** Absolute. The file need not exist. */
  configFile: string;
  config: Config;
}

/** Like git, a command works from any folder inside the project. */
function findRoot(cwd: string): string {
  for (let dir = cwd; dir !== dirname(dir); dir = dirname(dir)) {
    if ([CONFIG_FILE, DATA_FOLDER, ".git"].some((marker) => existsSync(join(dir, marker)))) return dir;
  }
  return cwd;
}

export function parseConfig(name: string, content: string | Uint8Array): Config {
  return parseYaml(Config, { name, content, errorCode: "invalid_config" });
}

/** `namedFile` is the `--config` flag: unlike hearsay.yaml, it has to exist. */
export async function loadSettings(cwd: string, namedFile?: string): Promise<Settings> {
  const root = findRoot(cwd);
  const configFile = namedFile ? resolve(cwd, namedFile) : join(root, CONFIG_FILE);
  const name = namedFile ?? relative(cwd, configFile);
  const content = await readFile(configFile).catch((error: unknown) => {
    if (codeOf(error) === "ENOENT" && !namedFile) return "";
    throw invalid(
      "invalid_config",
      `${name} cannot be read: ${messageOf(error)}`,
      "Check the file's path and permissions.",
    );
  });
  return { root, configFile, config: parseConfig(name, content) };
}

export async function createDataFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The folder ignores itself, so private feedback stays out of git whatever the project's .gitignore says.
  await writeFile(join(folder, ".gitignore"), "*\n");
}
