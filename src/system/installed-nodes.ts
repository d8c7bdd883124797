import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import semver from "semver";
import { untrustedEnvironment } from "./environment.ts";
import { runProcess, shell } from "./process.ts";

const TIME_LIMIT_MS = 10_000;

export interface InstalledNode {
  version: string;
  /** The folder that holds the program. Undefined for the Node on PATH. */
  bin?: string;
}

/** The Node on PATH, and then those of nvm, fnm, mise, Volta and asdf, newest first. */
export async function listInstalledNodes(): Promise<InstalledNode[]> {
  const request = { argv: shell("node --version"), cwd: "/", env: untrustedEnvironment(), timeoutMs: TIME_LIMIT_MS };
  const onPath = semver.clean((await runProcess(request)).stdout);
  const managed: InstalledNode[] = [];
  for (const [folder, below] of listVersionFolders()) {
    for (const name of await readdir(folder).catch(() => [])) {
      const [version, bin] = [semver.clean(name), join(folder, name, below)];
      if (version && existsSync(join(bin, "node"))) managed.push({ version, bin });
    }
  }
  return [...(onPath ? [{ version: onPath }] : []), ...managed.sort((a, b) => semver.rcompare(a.version, b.version))];
}

/** Each holds a folder for every version. The sandbox shows them all (sandbox/toolchains.ts). */
function listVersionFolders(): Array<[folder: string, bin: string]> {
  const { NVM_DIR, FNM_DIR, MISE_DATA_DIR, XDG_DATA_HOME, VOLTA_HOME, ASDF_DATA_DIR } = process.env;
  const inHome = (path: string): string => join(homedir(), path);
  const fnm = FNM_DIR ? [FNM_DIR] : [".local/share/fnm", ".fnm"].map(inHome);
  return [
    [join(NVM_DIR || inHome(".nvm"), "versions/node"), "bin"],
    ...fnm.map((root): [string, string] => [join(root, "node-versions"), "installation/bin"]),
    [join(MISE_DATA_DIR || join(XDG_DATA_HOME || inHome(".local/share"), "mise"), "installs/node"), "bin"],
    [join(VOLTA_HOME || inHome(".volta"), "tools/image/node"), "bin"],
    [join(ASDF_DATA_DIR || inHome(".asdf"), "installs/nodejs"), "bin"],
  ];
}
