import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import type { Runner, RunRequest } from "../runner.ts";
import { STOPPED } from "./records.ts";

/** A step such as `npm audit` would wait for over a minute on a network that tests do not have. */
const NO_RETRIES = { npm_config_fetch_retries: "0" };

/** Works through the environment, so as to reach Node through any script or package manager. */
export async function instrument({
  command,
  root,
  scratch,
  env,
  ...request
}: RunRequest): ReturnType<Runner["prepare"]> {
  const shims = join(scratch, "bin");
  const nodeOptions = [
    `--require ${JSON.stringify(packageFile("runtime", "javascript", "preload.cjs"))}`,
    `--test-reporter=${pathToFileURL(packageFile("runtime", "node", "reporter.mjs"))}`,
    "--test-reporter-destination=stderr",
  ].join(" ");
  const [only, watched] = [request.only, request.watched].map((paths) => paths?.map((path) => join(root, path)));
  const skipsCheckers = only !== undefined && !request.withCheckers;
  await writeFile(
    join(scratch, "settings.json"),
    JSON.stringify({ root, only, watched, skipsCheckers, nodeOptions, shims }),
  );
  await mkdir(shims);
  await writeFile(join(shims, "node"), nodeShim(env.PATH ?? "", nodeOptions), { mode: 0o755 });
  const NODE_OPTIONS = `${nodeOptions} ${env.NODE_OPTIONS ?? ""}`;
  return {
    command: withTrueExitCode(command, scratch),
    env: { ...env, NODE_OPTIONS, PATH: `${shims}:${env.PATH}`, HEARSAY_RUN: scratch, ...NO_RETRIES },
  };
}

/** A step whose failure is on record exits with 0, so that the chain goes on. See runtime/javascript/exit-code.cjs. */
function withTrueExitCode(command: string, scratch: string): string {
  const [stopped, failed] = [STOPPED, "failed"].map((name) => shellQuote(join(scratch, name)));
  return `(\n${command}\n) || { code=$?; : >${stopped}; exit $code; }; [ ! -e ${failed} ]`;
}

/** Sends `node --test` to its launcher, and restores NODE_OPTIONS, which scripts often set afresh. */
function nodeShim(path: string, nodeOptions: string): string {
  return `#!/bin/sh
node=$(PATH=${shellQuote(path)}; command -v node) || { echo "node: not found" >&2; exit 127; }
[ -n "$HEARSAY_RUN" ] || exec "$node" "$@"
for arg; do
  if [ "$arg" = --test ]; then
    HEARSAY_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec "$node" ${shellQuote(packageFile("runtime", "node", "launch.cjs"))} "$@"
  fi
done
options=${shellQuote(nodeOptions)}
case $NODE_OPTIONS in *"$options"*) ;; *) export NODE_OPTIONS="$options $NODE_OPTIONS" ;; esac
exec "$node" "$@"
`;
}
