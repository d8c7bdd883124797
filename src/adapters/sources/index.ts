import type { ForgeConfig, ForgeKind, SourceConfig } from "../../core/config/sources/index.ts";
import type { DetectedSource, Forge, RemoteAddress } from "../../core/ports/forge.ts";
import type { Source, Surroundings } from "../../core/ports/source.ts";
import type { Tracker } from "../../core/ports/tracker.ts";
import type { OwnPosts } from "../forges/issues.ts";
import type { PermissionProver } from "../forges/permissions.ts";
import { commandSource } from "./command/index.ts";
import { discordSource } from "./discord/index.ts";
import { discourseSource } from "./discourse/index.ts";
import { feedSource } from "./feed/index.ts";
import { detectGitea, giteaForge } from "./gitea/forge.ts";
import { giteaSource } from "./gitea/index.ts";
import { giteaPermissions } from "./gitea/permissions.ts";
import { giteaTracker } from "./gitea/tracker.ts";
import { detectGithub, githubForge } from "./github/forge.ts";
import { githubSource } from "./github/index.ts";
import { githubPermissions } from "./github/permissions.ts";
import { githubTracker } from "./github/tracker.ts";
import { slackSource } from "./slack/index.ts";

/** One line for each kind in the config. `detect` is tried in this order, and Gitea's accepts nearly any host. */
const ADAPTERS = {
  github: {
    source: githubSource,
    forge: githubForge,
    tracker: githubTracker,
    permissions: githubPermissions,
    detect: detectGithub,
  },
  gitea: {
    source: giteaSource,
    forge: giteaForge,
    tracker: giteaTracker,
    permissions: giteaPermissions,
    detect: detectGitea,
  },
  discord: { source: discordSource },
  discourse: { source: discourseSource },
  slack: { source: slackSource },
  feed: { source: feedSource },
  command: { source: commandSource },
};

/** A source or a forge that has issues. */
export type TrackerConfig = Extract<SourceConfig | ForgeConfig, { kind: ForgeKind }>;

type SourceKind = SourceConfig["kind"];
type WithKind<Config, Kind> = { kind: Kind } & Extract<Exclude<Config, { kind: "git" }>, { kind: Kind }>;
type SourceAdapters = {
  [Kind in SourceKind]: { source: (config: WithKind<SourceConfig, Kind>, surroundings: Surroundings) => Source };
};
type ForgeAdapters = {
  [Kind in ForgeKind]: {
    forge: (config: WithKind<ForgeConfig, Kind>, target: string, surroundings: Surroundings) => Forge;
    tracker: (config: WithKind<TrackerConfig, Kind>, surroundings: Surroundings, ownPosts?: OwnPosts) => Tracker;
    permissions: (
      config: WithKind<TrackerConfig, Kind>,
      target: string,
      surroundings: Surroundings,
    ) => PermissionProver;
  };
};

export function createSource<Kind extends SourceKind>(
  config: WithKind<SourceConfig, Kind>,
  surroundings: Surroundings,
): Source {
  const adapters: SourceAdapters = ADAPTERS;
  return adapters[config.kind].source(config, surroundings);
}

export function connectForge<Kind extends ForgeKind>(
  config: WithKind<ForgeConfig, Kind>,
  target: string,
  surroundings: Surroundings,
): Forge {
  const adapters: ForgeAdapters = ADAPTERS;
  return adapters[config.kind].forge(config, target, surroundings);
}

export function connectTracker<Kind extends ForgeKind>(
  config: WithKind<TrackerConfig, Kind>,
  surroundings: Surroundings,
  ownPosts?: OwnPosts,
): Tracker {
  const adapters: ForgeAdapters = ADAPTERS;
  return adapters[config.kind].tracker(config, surroundings, ownPosts);
}

export function connectPermissions<Kind extends ForgeKind>(
  config: WithKind<TrackerConfig, Kind>,
  target: string,
  surroundings: Surroundings,
): PermissionProver {
  const adapters: ForgeAdapters = ADAPTERS;
  return adapters[config.kind].permissions(config, target, surroundings);
}

export function detectSourceAt(remote: RemoteAddress): DetectedSource | undefined {
  return Object.values(ADAPTERS)
    .map((adapter) => ("detect" in adapter ? adapter.detect(remote) : undefined))
    .find(Boolean);
}
