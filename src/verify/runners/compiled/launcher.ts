import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parseJsonLines } from "../json-lines.ts";
import type { Runner, RunRequest } from "../runner.ts";

/**
 * Puts a stand-in for `tool` first on PATH, which hands `tool test` to runtime/<tool>/launch.mjs and all else to
 * the real program. That reaches the tool through make or any script.
 */
export async function throughLauncher(
  tool: "go" | "cargo",
  { command, scratch, env }: RunRequest,
  settings: object,
): ReturnType<Runner["prepare"]> {
  const byPath = new RegExp(`(?<=^|\\s)(/[\\w./@+-]+)/${tool}(?=\\s)`);
  const path = [command.match(byPath)?.[1], env.PATH].filter(Boolean).join(":");
  const launch = [process.execPath, packageFile("runtime", tool, "launch.mjs"), scratch].map(shellQuote).join(" ");
  // The stand-in leaves PATH, so that a test which itself runs the tool gets the real one.
  const script = `#!/bin/sh
PATH=\${PATH%%${shellQuote(`${scratch}/bin:`)}*}\${PATH#*${shellQuote(`${scratch}/bin:`)}}
command -v ${tool} >/dev/null || { echo "${tool}: not found" >&2; exit 127; }
case "$1 $2 $3" in
  "test "* | "t "* | +*" test "* | --*" test "* | "-C "*" test") exec ${launch} "$@" ;;
esac
exec ${tool} "$@"
`;
  await mkdir(join(scratch, "bin"));
  await writeFile(join(scratch, "bin", tool), script, { mode: 0o755 });
  await writeFile(join(scratch, "settings.json"), JSON.stringify(settings));
  return { command: command.replace(byPath, tool), env: { ...env, PATH: `${scratch}/bin:${path}` } };
}

/** What the launcher wrote down, a line for each time that it was called. Undefined if it left nothing sound. */
export async function readLaunches<Launch>(scratch: string, shape: z.ZodType<Launch>): Promise<Launch[] | undefined> {
  const launches = parseJsonLines((await readUntrustedFile(scratch, "launches.jsonl")) ?? "", shape);
  return launches?.length ? launches : undefined;
}
