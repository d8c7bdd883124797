import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { isInside, realPath } from "../../../../system/paths.ts";
import { type Evidence, MOST_EVIDENCE_BYTES, type Scene } from "../scene.ts";
import { expand } from "../variables.ts";

export async function probeFile(scene: Scene, written: string): Promise<Evidence> {
  const path = await existingFile(scene, written);
  if ((await stat(path)).size > MOST_EVIDENCE_BYTES) throw new Error(`${written} is larger than the limit of 16 MB`);
  const bytes = await readFile(path);
  return { text: bytes.toString(), bytes };
}

/** The file that a case names. The handle cannot lead out of the folder that is written before it. */
export async function existingFile(scene: Scene, written: string): Promise<string> {
  const path = resolve(scene.root, expand(scene, written));
  // No path holds a NUL, so it can mark where the handle goes.
  const [before = "", ...after] = expand(scene, written, () => "\0").split("\0");
  const folders = before ? [dirname(resolve(scene.root, `${before}x`))] : [scene.root, scene.tmp];
  const staysInside = (real: (path: string) => string): boolean =>
    after.length === 0 || folders.some((folder) => isInside(real(folder), real(path)));
  const climbs = new Error(`the handle would climb out of ${written}`);
  if (!staysInside(String)) throw climbs;
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new Error(`${written} ${found ? "is not a plain file" : "does not exist"}`);
  if (!staysInside(realPath)) throw climbs;
  return path;
}
