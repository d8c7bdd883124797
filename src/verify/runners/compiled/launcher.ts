import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parseJsonLines } from "../json-lines.ts";
import type { Runner, RunRequest } from "../runner.ts";

const TEST_SUBCOMMAND = `"test "* | "t "* | +*" test "* | --*" test "* | "-C "*" test"`;
/** For each tool, a shell pattern that the first three arguments match when it is asked to run tests. */
const RUNS_TESTS = { go: TEST_SUBCOMMAND, cargo: TEST_SUBCOMMAND, ctest: "*" };

/**
 * Puts a wrapper for `tool` first on PATH. It hands a run of tests to runtime/<tool>/launch.mjs, and every other call
 * to the real program. This works even when the project calls the tool through make or a script.
 */
export async function prepareLauncher(
  tool: keyof typeof RUNS_TESTS,
  { command, scratch, env }: RunRequest,
  settings: object,
): ReturnType<Runner["prepare"]> {
  const byPath = new RegExp(`(?<=^|\\s)(/[\\w./@+-]+)/${tool}(?=\\s)`);
  const path = [command.match(byPath)?.[1], env.PATH].filter(Boolean).join(":");
  const launch = [process.execPath, packageFile("runtime", tool, "launch.mjs"), scratch].map(shellQuote).join(" ");
  // The wrapper takes itself off PATH, so that a test which runs the tool gets the real one.
  const script = `#!/bin/sh
PATH=\${PATH%%${shellQuote(`${scratch}/bin:`)}*}\${PATH#*${shellQuote(`${scratch}/bin:`)}}
command -v ${tool} >/dev/null || { echo "${tool}: not found" >&2; exit 127; }
case "$1 $2 $3" in
  ${RUNS_TESTS[tool]}) exec ${launch} "$@" ;;
esac
exec ${tool} "$@"
`;
  await mkdir(join(scratch, "bin"));
  await writeFile(join(scratch, "bin", tool), script, { mode: 0o755 });
  await writeFile(join(scratch, "settings.json"), JSON.stringify(settings));
  return { command: command.replace(byPath, tool), env: { ...env, PATH: `${scratch}/bin:${path}` } };
}

/** Reads the launcher's records, one for each call. Undefined if there are none, or one is damaged. */
export async function readLaunches<Launch>(scratch: string, shape: z.ZodType<Launch>): Promise<Launch[] | undefined> {
  const launches = parseJsonLines((await readUntrustedFile(scratch, "launches.jsonl")) ?? "", shape);
  return launches?.length ? launches : undefined;
}
