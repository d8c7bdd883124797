import { spawn } from "node:child_process";
import { once } from "node:events";
import { vi } from "vitest";
import { runCommandLine } from "../../src/cli/run.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { databaseUrlFor } from "./postgres.ts";

const STREAMS = ["stdout", "stderr"] as const;
type Output = Record<(typeof STREAMS)[number], string>;

const resultWith = (status: number | null, output: Output) => ({
  status,
  ...output,
  json: () => JSON.parse(output.stdout),
});

/**
 * Runs a command in this process, which saves the half second that `startCli` takes to load it. It borrows the process's folder,
 * environment and output, so await it before doing anything else.
 */
export async function cli(cwd: string, ...args: string[]) {
  const output = { stdout: "", stderr: "" };
  const spies = STREAMS.map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  const [ownCwd, ownUrl] = [process.cwd(), process.env.HEARSAY_DATABASE_URL];
  process.chdir(cwd);
  vi.stubEnv("HEARSAY_DATABASE_URL", databaseUrlFor(cwd));
  try {
    return resultWith(await runCommandLine(args, new AbortController().signal), output);
  } finally {
    vi.stubEnv("HEARSAY_DATABASE_URL", ownUrl);
    process.chdir(ownCwd);
    for (const spy of spies) spy.mockRestore();
  }
}

/** Starts the built CLI as a real process, for tests of signals, servers, stdin and commands that run at once. */
export function startCli(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [packageFile("dist/hearsay.mjs"), ...args], {
    cwd,
    env: { ...process.env, HEARSAY_DATABASE_URL: databaseUrlFor(cwd), ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of STREAMS) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const finished = once(child, "close").then(([status]) => resultWith(status, output));
  return { child, output, finished };
}
