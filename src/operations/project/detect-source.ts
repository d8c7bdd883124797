import { detectSourceAt } from "../../adapters/sources/index.ts";
import type { DetectedSource } from "../../core/ports/forge.ts";
import type { Git } from "../../system/git/git.ts";

/** The issue tracker that a remote's address points to. Any login in the address is left out. */
export function sourceAt(remote: string): DetectedSource | undefined {
  const address = remote.includes("://") ? remote : remote.replace(/^([^/:]+):/, "ssh://$1/");
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const [, prefix = "", repo] = url?.pathname.replace(/(\.git)?\/?$/, "").match(/^(.*)\/([\w.-]+\/[\w.-]+)$/) ?? [];
  if (!url?.hostname || !repo) return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname}`;
  return detectSourceAt({ hostname: url.hostname, origin, prefix, repo });
}

/** In a fork, reports are written upstream. */
export async function detectSource(git: Git): Promise<DetectedSource | undefined> {
  const remote = (await git.ask(["config", "remote.upstream.url"])) ?? (await git.ask(["config", "remote.origin.url"]));
  return remote ? sourceAt(remote) : undefined;
}
