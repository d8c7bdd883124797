import type { Git } from "../../system/git/git.ts";

export interface DetectedSource {
  entry: Record<string, string>;
  /** The host's name says which software it runs. Otherwise Gitea is only a guess. */
  isCertain: boolean;
}

/** The issue tracker that a remote's address points to. Any login in the address is left out. */
export function sourceAt(remote: string): DetectedSource | undefined {
  const address = remote.includes("://") ? remote : remote.replace(/^([^/:]+):/, "ssh://$1/");
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const [, prefix = "", repo] = url?.pathname.replace(/(\.git)?\/?$/, "").match(/^(.*)\/([\w.-]+\/[\w.-]+)$/) ?? [];
  if (!url?.hostname || !repo) return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname}`;
  if (/(^|\.)github\.com$/.test(url.hostname)) return { entry: { kind: "github", repo }, isCertain: true };
  if (/github/.test(url.hostname))
    return {
      entry: { kind: "github", repo, api_url: `${origin}/api/v3` },
      isCertain: false,
    };
  if (/gitlab|bitbucket/.test(url.hostname)) return undefined;
  const entry = { kind: "gitea", url: origin + prefix, repo };
  return { entry, isCertain: /gitea|forgejo|codeberg/.test(url.hostname) };
}

/** In a fork, reports are written upstream. */
export async function detectSource(git: Git): Promise<DetectedSource | undefined> {
  const remote = (await git.ask(["config", "remote.upstream.url"])) ?? (await git.ask(["config", "remote.origin.url"]));
  return remote ? sourceAt(remote) : undefined;
}
