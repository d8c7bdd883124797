import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { findSandbox } from "../../src/system/sandbox/index.ts";
import { parseConfig } from "../../src/system/settings.ts";

/** A file that a script in .ci/install puts under .counterparts. Without it, the test is listed as not run. */
export function installed({ skip }: TestContext, path: string) {
  const file = packageFile(".counterparts", path);
  if (!existsSync(file)) skip(`.counterparts/${path} is missing; the scripts in .ci/install supply it`);
  return file;
}

/** The path of a program on PATH. Without it, the test is listed as not run. */
export function onPath({ skip }: TestContext, program: string) {
  const file = (process.env.PATH ?? "")
    .split(":")
    .map((dir) => join(dir, program))
    .find(existsSync);
  return file ?? skip(`${program} is not on PATH`);
}

/** This machine's sandbox. Where there is none, the test is listed as not run. */
export async function realSandbox({ skip }: TestContext, root: string, config: object = {}) {
  const sandbox = await findSandbox({ root, configFile: "", config: parseConfig("test", JSON.stringify(config)) });
  return sandbox.missing ? skip(sandbox.missing) : sandbox;
}
