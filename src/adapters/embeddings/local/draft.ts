import { mkdir, readdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../../core/errors.ts";

/** A folder beside `folder` in which only this process writes. It takes over what one that has ended left behind. */
export async function claimDraft(folder: string): Promise<string> {
  const parent = dirname(folder);
  const stem = `.${basename(folder)}.draft-`;
  const own = join(parent, stem + process.pid);
  await mkdir(parent, { recursive: true });
  for (const name of await readdir(parent)) {
    // The rename fails when another process was quicker, or when this one has a draft already.
    if (name.startsWith(stem) && !isRunning(Number(name.slice(stem.length)))) {
      await rename(join(parent, name), own).catch(() => {});
    }
  }
  await mkdir(own, { recursive: true });
  return own;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
