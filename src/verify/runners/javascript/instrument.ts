import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { RunnerName } from "../../../core/config/config.ts";
import { shellQuote } from "../../../system/process.ts";
import type { Runner, RunRequest } from "../runner.ts";

export interface Instruments {
  runner: RunnerName;
  /** A file for every Node process of the command to load first. */
  preload: string;
  flags?: readonly string[];
  /** Shell lines that run whenever the command calls `node`. The real one is `$node`, and its flags are `$options`. */
  shim: string;
}

/** Adds to the environment and leaves the command alone, so as to reach Node through any script or package manager. */
export async function instrument(
  { command, root, scratch, env, ...request }: RunRequest,
  { runner, preload, flags = [], shim }: Instruments,
): ReturnType<Runner["prepare"]> {
  const shims = join(scratch, "bin");
  const nodeOptions = [`--require ${JSON.stringify(preload)}`, ...flags].join(" ");
  const [only, watched] = [request.only, request.watched].map((paths) => paths?.map((path) => join(root, path)));
  await writeFile(join(scratch, "settings.json"), JSON.stringify({ runner, root, only, watched, nodeOptions, shims }));
  await mkdir(shims);
  const script = `#!/bin/sh
node=$(PATH=${shellQuote(env.PATH ?? "")}; command -v node) || { echo "node: not found" >&2; exit 127; }
[ -n "$HEARSAY_RUN" ] || exec "$node" "$@"
options=${shellQuote(nodeOptions)}
${shim}
exec "$node" "$@"
`;
  await writeFile(join(shims, "node"), script, { mode: 0o755 });
  const NODE_OPTIONS = `${nodeOptions} ${env.NODE_OPTIONS ?? ""}`;
  return { command, env: { ...env, NODE_OPTIONS, PATH: `${shims}:${env.PATH}`, HEARSAY_RUN: scratch } };
}
