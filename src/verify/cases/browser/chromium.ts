import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { findProgram } from "../../../system/sandbox/toolchains.ts";

const VARIABLE = "HEARSAY_CHROMIUM";
const PROGRAMS = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge"];
const MAC_PROGRAMS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const INSTALL_HINT = `Install it (\`apt install chromium\`), or set ${VARIABLE} to the path of Chromium, Chrome or Edge.`;

export interface Chromium {
  program: string;
  /** The paths that must be readable in the sandbox for it to start. */
  readable: string[];
}

/** Finds a browser that the user has installed. Hearsay downloads none. */
export function findChromium(env: NodeJS.ProcessEnv = process.env): Chromium | { missing: string } {
  const named = env[VARIABLE];
  const candidates = named
    ? [findProgram(named, env) ?? resolve(named)]
    : [...PROGRAMS.flatMap((name) => findProgram(name, env) ?? []), ...MAC_PROGRAMS];
  const program = candidates.find(isProgram);
  if (!program) {
    const fault = named
      ? `${VARIABLE} names ${named}, which is not a program.`
      : "it needs Chromium, which is not on PATH.";
    return { missing: `${fault} ${INSTALL_HINT}` };
  }
  return { program, readable: [program, findInstallPath(realpathSync(program))] };
}

/** A browser needs the files in its folder. A launcher script could be in any folder, so only the script is exposed. */
function findInstallPath(program: string): string {
  return existsSync(resolve(program, "../icudtl.dat")) ? dirname(program) : program;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
