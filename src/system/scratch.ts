import { execFile } from "node:child_process";
import { mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { hasExited, processId } from "./host.ts";

const PREFIX = "hearsay-work-";

/** A new temporary folder, named after this process so that a later one can remove it after a crash. */
export async function createScratch(): Promise<string> {
  await sweepScratch();
  return realpath(await mkdtemp(join(tmpdir(), `${PREFIX}${processId()}-`)));
}

/** Runs `work` in a new temporary folder, and removes the folder afterwards. */
export async function withScratch<Result>(work: (dir: string) => Promise<Result>): Promise<Result> {
  const dir = await createScratch();
  try {
    return await work(dir);
  } finally {
    await removeScratch(dir);
  }
}

/** Removes the folders of processes that died without cleaning up. */
export async function sweepScratch(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const owner = name.startsWith(PREFIX) ? name.slice(PREFIX.length).split("-")[0] : undefined;
    // Another user's leftovers are not ours to remove.
    if (owner && hasExited(owner)) await removeScratch(join(tmpdir(), name)).catch(() => {});
  }
}

export async function removeScratch(dir: string): Promise<void> {
  const remove = (): Promise<void> => rm(dir, { recursive: true, force: true, maxRetries: 2 });
  try {
    await remove();
  } catch {
    // Some toolchains leave read-only folders behind.
    await promisify(execFile)("chmod", ["-R", "u+rwX", dir]);
    await remove();
  }
}
