import { mkdir, readdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hasExited, processId } from "../../../system/host.ts";

/** A folder beside `folder` in which only this process writes. It takes over what one that has ended left behind. */
export async function claimDraft(folder: string): Promise<string> {
  const parent = dirname(folder);
  const stem = `.${basename(folder)}.draft-`;
  const own = join(parent, stem + processId());
  await mkdir(parent, { recursive: true });
  for (const name of await readdir(parent)) {
    // The rename fails when another process was quicker, or when this one has a draft already.
    if (name.startsWith(stem) && hasExited(name.slice(stem.length))) {
      await rename(join(parent, name), own).catch(() => {});
    }
  }
  await mkdir(own, { recursive: true });
  return own;
}
