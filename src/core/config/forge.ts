import { z } from "zod";
import { Address, Repository } from "./sources/common.ts";
import { Text, VariableName } from "./values.ts";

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

const GitForge = z.strictObject({
  kind: z.literal("git").default("git"),
  remote: z
    .string()
    .regex(/^\w[\w.-]*$/, "expected the name of a git remote, such as origin")
    .optional(),
});

export const ForgeConfig = z.discriminatedUnion("kind", [GitForge, GithubForge, GiteaForge], {
  error: (issue) => (issue.code === "invalid_union" ? "expected git, github or gitea" : undefined),
});
