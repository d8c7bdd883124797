import { setTimeout as sleep } from "node:timers/promises";
import type { SourceConfig } from "../../core/config/sources/index.ts";
import type { Source, Surroundings } from "../../core/ports/source.ts";
import { type Settings, whyCommandWaitsNow } from "../../system/settings.ts";
import { createSource } from "./index.ts";

export interface ConfiguredSource {
  /** Such as `github:owner/name`. Its lease, cursors and state are kept under this. */
  key: string;
  config: SourceConfig;
  source: Source;
}

export function realSurroundings(root: string, signal: AbortSignal): Surroundings {
  return { root, env: process.env, signal, sleep: (ms) => sleep(ms, undefined, { signal }) };
}

export function configuredSources(
  project: Settings & { signal: AbortSignal },
  { changesIssues }: Pick<Surroundings, "changesIssues"> = {},
): ConfiguredSource[] {
  const surroundings: Surroundings = {
    ...realSurroundings(project.root, project.signal),
    whyCommandWaits: (command) => whyCommandWaitsNow(project, command),
    changesIssues,
  };
  const uses = new Map<string, number>();
  return project.config.sources.map((each) => {
    const source = createSource(each, surroundings);
    // Two entries may read different channels of one server. The second one's key ends in #2.
    const name = `${each.kind}:${source.name}`;
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return { key: uses.get(name) === 1 ? name : `${name}#${uses.get(name)}`, config: each, source };
  });
}
