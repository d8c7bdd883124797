import { posix } from "node:path";
import { NODE_LOCKFILES } from "./packages/manager.ts";

/** Those of every language but JavaScript. */
export const OTHER_LOCKFILES = ["uv.lock", "poetry.lock", "Pipfile.lock", "go.sum", "Cargo.lock", "gradle.lockfile"];

export function isLockfile(path: string): boolean {
  const name = posix.basename(path);
  return NODE_LOCKFILES.has(name) || OTHER_LOCKFILES.includes(name);
}
