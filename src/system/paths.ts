import { realpathSync } from "node:fs";

/** Whether `path` is `folder` or lies under it. Both are absolute, or both relative to the same place. */
export function isInside(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder.replace(/\/$/, "")}/`);
}

/** The path with its links followed, or as it is when it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
