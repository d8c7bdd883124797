import { z } from "zod";
import { Text, VariableName } from "./config-values.ts";
import { Address, Repository } from "./sources/common.ts";

const everyRemote = {
  repo: Repository,
  token_env: VariableName.optional(),
  merge_method: z.enum(["squash", "merge", "rebase"]).default("squash"),
  required_checks: z.array(Text).default([]),
};

const GithubForge = z.strictObject({ kind: z.literal("github"), api_url: Address.optional(), ...everyRemote });
export type GithubForge = z.infer<typeof GithubForge>;

const GiteaForge = z.strictObject({ kind: z.literal("gitea"), url: Address, ...everyRemote });
export type GiteaForge = z.infer<typeof GiteaForge>;

export const ForgeConfig = z.discriminatedUnion(
  "kind",
  [z.strictObject({ kind: z.literal("git").default("git") }), GithubForge, GiteaForge],
  { error: (issue) => (issue.code === "invalid_union" ? "expected git, github or gitea" : undefined) },
);
