import { z } from "zod";
import { Address, VariableName } from "../values.ts";
import { everyForge, everySource, Repository } from "./common.ts";

export const GITEA_TOKEN_ENV = "GITEA_TOKEN";

export const GiteaSource = z.strictObject({
  kind: z.literal("gitea"),
  url: Address,
  repo: Repository,
  ...everySource,
  token_env: VariableName.default(GITEA_TOKEN_ENV),
});
export type GiteaSource = z.infer<typeof GiteaSource>;

export const GiteaForge = z.strictObject({ kind: z.literal("gitea"), url: Address, ...everyForge });
export type GiteaForge = z.infer<typeof GiteaForge>;
