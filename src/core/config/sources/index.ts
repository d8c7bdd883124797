import { z } from "zod";
import { listOf } from "../../text.ts";
import { CommandSource } from "./command.ts";
import { DiscordSource } from "./discord.ts";
import { DiscourseSource } from "./discourse.ts";
import { FeedSource } from "./feed.ts";
import { GiteaForge, GiteaSource } from "./gitea.ts";
import { GithubForge, GithubSource } from "./github.ts";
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

const FORGES = [GithubForge, GiteaForge] as const;

/** A forge is a source too, whose issues a commit or pull request can close by number. */
export const FORGE_KINDS = FORGES.map(({ shape }) => shape.kind.value);
export type ForgeKind = (typeof FORGE_KINDS)[number];

/** No forge: the target and the releases are in this repository, or in one of its git remotes. */
const PlainGit = z.strictObject({
  kind: z.literal("git").default("git"),
  remote: z
    .string()
    .regex(/^\w[\w.-]*$/, "expected the name of a git remote, such as origin")
    .optional(),
});

export const ForgeConfig = z.discriminatedUnion("kind", [PlainGit, ...FORGES], {
  error: ({ code }) => (code === "invalid_union" ? `expected ${listOf(["git", ...FORGE_KINDS], "or")}` : undefined),
});
export type ForgeConfig = z.infer<typeof ForgeConfig>;

/** Whether the target and the releases are a remote's, rather than this repository's own. */
export function isRemote(forge: ForgeConfig): boolean {
  return forge.kind !== "git" || forge.remote !== undefined;
}
