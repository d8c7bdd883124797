import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { realPath } from "./paths.ts";

const run = promisify(execFile);

/** Adds what `from` holds to the folder `to`. Links stay links, and no file is shared, as one would be by a hard link. */
export async function copyInto(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  // GNU's cp clones files where the file system can. That of macOS has to be asked.
  await run("cp", [process.platform === "darwin" ? "-ac" : "-a", `${from}/.`, to]);
}

/** Like `rename`, but it also works between file systems. */
export async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await run("mv", [from, to]);
}

/** Whether `path` is a folder that no link leads to. Sandboxed code can leave links to any place that it cannot read. */
export function isPlainFolder(path: string): boolean {
  return realPath(path) === path && lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** The text files under `dir` that contain any of `texts`, relative to it. Links are not followed. */
export async function findFilesWith(dir: string, texts: readonly string[]): Promise<string[]> {
  const args = ["-rlIF", "--null", "--devices=skip", ...texts.flatMap((text) => ["-e", text]), "."];
  const { stdout } = await run("grep", args, { cwd: dir, maxBuffer: 2 ** 26 }).catch((error) => {
    // Exit code 1 means that nothing was found.
    if (error.code !== 1) throw error;
    return { stdout: "" };
  });
  return stdout.split("\0").filter(Boolean);
}
