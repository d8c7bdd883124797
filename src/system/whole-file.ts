import { open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hasExited, processId } from "./host.ts";
import { newId } from "./ids.ts";

const PARTIAL = ".partial-";

/** Writes a private file that appears whole or not at all, even after a power cut. Returns its size. */
export async function writeWhole(file: string, chunks: AsyncIterable<string | Uint8Array> | string[]): Promise<number> {
  const folder = dirname(file);
  const prefix = `.${basename(file).slice(0, 40)}${PARTIAL}`;
  for (const name of await readdir(folder).catch(() => [])) {
    const owner = name.startsWith(".") ? name.split(PARTIAL)[1]?.split("-")[0] : undefined;
    if (owner && hasExited(owner)) await rm(join(folder, name), { force: true }).catch(() => {});
  }
  const partial = join(folder, newId(`${prefix}${processId()}`));
  const handle = await open(partial, "wx", 0o600);
  try {
    await writeFile(handle, chunks);
    await handle.sync();
    const { size } = await handle.stat();
    await rename(partial, file);
    await syncFolder(folder);
    return size;
  } finally {
    await handle.close();
    await rm(partial, { force: true });
  }
}

/** Flushes a folder, so that a rename survives a power cut. Some file systems cannot, so errors are ignored. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, "r").catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}
