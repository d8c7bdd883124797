import { lstat, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { blocked, codeOf, invalid, messageOf, refused } from "../core/errors.ts";
import { newId } from "./ids.ts";

/** Refuses a path that passes through a link, which could lead out of the checkout. */
export async function refuseLinks(root: string, file: string): Promise<void> {
  for (let path = file; path !== "."; path = posix.dirname(path)) {
    const stats = await lstat(join(root, path)).catch(() => undefined);
    if (stats?.isSymbolicLink())
      throw invalid("unsafe_path", `${path} is a link, and nothing is written through one.`, "Replace the link.");
  }
}

async function write(root: string, file: string, writeTo: (path: string) => Promise<void>): Promise<void> {
  await refuseLinks(root, file);
  const path = join(root, file);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeTo(path);
  } catch (error) {
    if (codeOf(error) === "EEXIST")
      throw refused("file_exists", `${file} cannot be made: a file is in its way.`, "Move that, or choose another id.");
    throw blocked("unwritable_file", `${file} cannot be written: ${messageOf(error)}`, "Check its permissions.");
  }
}

/** Creates a file, and refuses if one is already there. */
export function createFile(root: string, file: string, content: string): Promise<void> {
  return write(root, file, (path) => writeFile(path, content, { flag: "wx" }));
}

/** Replaces a file atomically: after a crash it has the old content or the new, never a part. */
export function replaceFile(root: string, file: string, content: string | Uint8Array): Promise<void> {
  return write(root, file, async (path) => {
    const partialFile = join(dirname(path), newId(".hearsay"));
    try {
      await writeFile(partialFile, content, { flag: "wx" });
      await rename(partialFile, path);
    } finally {
      await rm(partialFile, { force: true });
    }
  });
}

/** Writes `content` to `to`, and removes `from` only once that has succeeded. */
export async function moveFile(root: string, from: string, to: string, content: string): Promise<void> {
  await refuseLinks(root, from);
  await createFile(root, to, content);
  await rm(join(root, from));
}
