import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { isInside, realPath } from "../../../../system/paths.ts";
import { type Evidence, MAX_EVIDENCE_BYTES, type RunningCase } from "../running-case.ts";
import { expandVariables } from "../variables.ts";

export async function probeFile(running: RunningCase, written: string): Promise<Evidence> {
  const path = await existingFile(running, written);
  if ((await stat(path)).size > MAX_EVIDENCE_BYTES) throw new Error(`${written} is larger than the limit of 16 MB`);
  const bytes = await readFile(path);
  return { text: bytes.toString(), bytes };
}

/** Resolves the file that a case names. In `out/$HEARSAY_HANDLE.json`, the handle may not lead out of `out`. */
export async function existingFile(running: RunningCase, written: string): Promise<string> {
  const path = resolve(running.root, expandVariables(running, written));
  // No path holds a NUL, so it can mark where the handle goes.
  const [before = "", ...after] = expandVariables(running, written, () => "\0").split("\0");
  const folders = before ? [dirname(resolve(running.root, `${before}x`))] : [running.root, running.tmp];
  const staysInside = (real: (path: string) => string): boolean =>
    after.length === 0 || folders.some((folder) => isInside(real(folder), real(path)));
  const climbs = new Error(`the handle would climb out of ${written}`);
  if (!staysInside(String)) throw climbs;
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new Error(`${written} ${found ? "is not a plain file" : "does not exist"}`);
  if (!staysInside(realPath)) throw climbs;
  return path;
}
