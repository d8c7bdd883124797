import type { SourceConfig } from "../../core/config/sources/index.ts";
import type { Source, Surroundings } from "../../core/ports/source.ts";
import { commandSource } from "./command/index.ts";
import { discordSource } from "./discord/index.ts";
import { discourseSource } from "./discourse/index.ts";
import { feedSource } from "./feed/index.ts";
import { giteaSource } from "./gitea/index.ts";
import { githubSource } from "./github/index.ts";
import { slackSource } from "./slack/index.ts";

export function createSource(config: SourceConfig, surroundings: Surroundings): Source {
  switch (config.kind) {
    case "github":
      return githubSource(config, surroundings);
    case "discord":
      return discordSource(config, surroundings);
    case "discourse":
      return discourseSource(config, surroundings);
    case "slack":
      return slackSource(config, surroundings);
    case "gitea":
      return giteaSource(config, surroundings);
    case "feed":
      return feedSource(config, surroundings);
    case "command":
      return commandSource(config, surroundings);
  }
}
