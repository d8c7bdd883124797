import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "../../../core/cases/case.ts";
import { packageFile } from "../../../system/package-files.ts";
import { isInside } from "../../../system/paths.ts";
import type { Confinement } from "../../../system/sandbox/index.ts";
import { toolchainPaths } from "../../../system/sandbox/toolchains.ts";
import type { CaseContext } from "./index.ts";

/** These decide how cases are run and judged, so no case may change them. */
const READ_ONLY = [".git", "hearsay", "hearsay.yaml"];
const RUNNER_NEEDS = ["dist", "package.json", "node_modules"];

export function usesLiveData({ constraints }: Case): boolean {
  return constraints.data !== "fixtures";
}

/** What a case may reach in the sandbox. Only one that uses staging or production data gets the network. */
export function buildConfinement({ root, home, readable }: CaseContext, definition: Case, tmp: string): Confinement {
  const { services = [], trigger, expects } = definition;
  const steps = [...services, ...services.map(({ ready }) => ready), trigger, ...expects.map(({ probe }) => probe)];
  const commands = steps.flatMap(({ run }) => run ?? []);
  const writable = [root, tmp];
  // Mounting a symbolic link would expose whatever it points to.
  const isPlain = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false;
  return {
    profile: usesLiveData(definition) ? "setup" : "checks",
    home,
    writable,
    readable: [
      ...readable,
      ...READ_ONLY.map((name) => join(root, name)).filter(isPlain),
      ...RUNNER_NEEDS.map((name) => packageFile(name)).filter((path) => !isInside(root, path)),
      ...toolchainPaths(commands, process.env, [...writable, home]),
    ],
  };
}
