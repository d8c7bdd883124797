import { spawn } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../../src/system/package-files.ts";
import { databaseOf } from "./postgres.ts";

/** Starts the built CLI as a real process. */
export function startCli(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [packageFile("dist/hearsay.mjs"), ...args], {
    cwd,
    env: { ...process.env, HEARSAY_DATABASE_URL: databaseOf(cwd), ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const finished = once(child, "close").then(([status]) => ({
    status,
    ...output,
    json: () => JSON.parse(output.stdout),
  }));
  return { child, output, finished };
}

export const cli = (cwd: string, ...args: string[]) => startCli(cwd, args).finished;
