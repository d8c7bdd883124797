import { readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { isInside } from "./paths.ts";

const SIZE_LIMIT = 256 * 1024 * 1024;

/**
 * Reads a file that confined code left in `folder`. Undefined when it is absent or too large, is not a plain file
 * (a pipe would hang), or is a link out of the folder (to what the code itself could not read).
 */
export async function readUntrustedFile(folder: string, name: string): Promise<string | undefined> {
  try {
    const file = await realpath(resolve(folder, name));
    const stats = await stat(file);
    const isSafe = isInside(await realpath(folder), file) && stats.isFile() && stats.size <= SIZE_LIMIT;
    return isSafe ? await readFile(file, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
