import { posix } from "node:path";
import { readManifest, scriptsReached } from "../npm.ts";
import type { Tree } from "../runner.ts";
import { listTestSample } from "./paths.ts";

const RELATIVE_IMPORT = /\b(?:from |require\(|import\()["'](\.[^"'\n]{0,300})["']/g;
const OUTPUT_FOLDER = /^(dist|lib|build|out|esm|cjs)(?=\/|$)/;
const BUILDS = /\b(build|compile|tsc|babel|rollup|tsup)\b/;

/** Whether a package's tests import what its `build` script makes, although nothing that they run would build it. */
export async function needsBuild(tree: Tree, command: string): Promise<boolean> {
  const manifest = await readManifest(tree);
  const reached = scriptsReached([command, "npm install"], manifest);
  if (!manifest.scripts.build || [...reached].flat().some((text) => BUILDS.test(text))) return false;

  const tracked = new Set([...tree.paths].map((path) => path.split(/[./]/)[0]));
  const main = typeof manifest.main === "string" && !tracked.has("index") ? manifest.main : "";
  for (const test of listTestSample(tree)) {
    for (const [, specifier = ""] of ((await tree.read(test)) ?? "").matchAll(RELATIVE_IMPORT)) {
      const path = posix.join(posix.dirname(test), specifier);
      const folder = (/^\.\/?$/.test(path) ? posix.normalize(main) : path).match(OUTPUT_FOLDER)?.[0];
      if (folder && !tracked.has(folder)) return true;
    }
  }
  return false;
}
