import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { findFilesWith, isPlainFolder } from "../../system/folders.ts";
import type { SetupStep } from "../proof/detect.ts";
import { TOOL_VENV } from "../runners/pytest/environment.ts";

/** The Python set-ups that Hearsay detects. Run over an existing environment, they install only the project again. */
const REPEATABLE = /^python3 -m venv \.venv && \.venv\/bin\/pip install [^&;|\n]*$|^\{ command -v (uv|poetry) /;

/** The folders in which a set-up makes virtual environments that another checkout can start from. */
export function listPythonFolders(steps: readonly SetupStep[]): string[] {
  return steps.filter(({ command }) => REPEATABLE.test(command)).map(({ cwd }) => cwd);
}

/** The virtual environments in those folders of the checkout `dir`, but for any that holds a copy of its code. */
export async function findVirtualenvs(dir: string, folders: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  for (const path of folders.flatMap((folder) => [join(folder, ".venv"), join(folder, TOOL_VENV)]))
    if (isPlainFolder(join(dir, path)) && !(await holdsLocalCopy(join(dir, path)))) found.push(`${path}/`);
  return found;
}

/** An installer records in direct_url.json where a local package came from, and whether it only links to it. */
async function holdsLocalCopy(virtualenv: string): Promise<boolean> {
  for (const file of await findFilesWith(virtualenv, ["file://"])) {
    if (!file.endsWith("/direct_url.json")) continue;
    if (!/"editable": ?true/.test(await readFile(join(virtualenv, file), "utf8"))) return true;
  }
  return false;
}
