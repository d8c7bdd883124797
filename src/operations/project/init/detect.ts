import { detectSourceAt } from "../../../adapters/sources/index.ts";
import type { Config } from "../../../core/config/config.ts";
import type { DetectedSource } from "../../../core/ports/forge.ts";
import { findHome } from "../../../domain/outward/ref-store/home.ts";
import { Git } from "../../../system/git/git.ts";
import type { Host } from "../workflow/index.ts";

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

/** The repository whose issues and pull requests Hearsay would work in. Where nothing says, it is taken to be on GitHub. */
export async function detectHost(root: string, config: Config): Promise<DetectedSource & { entry: Host }> {
  const origin = sourceAt((await new Git(root).ask(["config", "remote.origin.url"])) ?? "");
  const known = (await findHome({ root, config })) ?? origin?.entry ?? config.sources.find((each) => "repo" in each);
  const address = Object.entries(known ?? {}).filter(([key]) => ["kind", "url", "api_url", "repo"].includes(key));
  return { entry: { kind: "github", repo: "owner/name", ...Object.fromEntries(address) }, isCertain: Boolean(known) };
}

export async function detectTarget(git: Git): Promise<string> {
  const remoteDefault = (await git.ask(["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]))?.replace(
    "origin/",
    "",
  );
  for (const branch of [remoteDefault, "main", "master"]) {
    if (branch && (await git.findCommit(`refs/heads/${branch}`))) return branch;
  }
  return (await git.ask(["symbolic-ref", "--short", "HEAD"])) ?? "main";
}
