import { z } from "zod";
import { CommandSource } from "./command.ts";
import { DiscordSource } from "./discord.ts";
import { DiscourseSource } from "./discourse.ts";
import { FeedSource } from "./feed.ts";
import { GiteaSource } from "./gitea.ts";
import { GithubSource } from "./github.ts";
import { SlackSource } from "./slack.ts";

export const SourceConfig = z.discriminatedUnion("kind", [
  GithubSource,
  DiscordSource,
  DiscourseSource,
  SlackSource,
  GiteaSource,
  FeedSource,
  CommandSource,
]);
export type SourceConfig = z.infer<typeof SourceConfig>;
