import { z } from "zod";
import { Address, VariableName } from "../values.ts";
import { everyForge, everySource, RemoteId, Repository } from "./common.ts";

export const GithubApp = z.strictObject({
  id: RemoteId,
  installation_id: RemoteId,
  private_key_env: VariableName.default("GITHUB_APP_PRIVATE_KEY"),
});
export type GithubApp = z.infer<typeof GithubApp>;

export const GithubWebhook = z.strictObject({
  /** Left out, deliveries come only through `hearsay serve`. */
  port: z.int().min(1).max(65_535).optional(),
  secret_env: VariableName.default("GITHUB_WEBHOOK_SECRET"),
});
export type GithubWebhook = z.infer<typeof GithubWebhook>;

export const GithubSource = z.strictObject({
  kind: z.literal("github"),
  repo: Repository,
  api_url: Address.optional(),
  app: GithubApp.optional(),
  webhook: GithubWebhook.optional(),
  /** They are read only where the repository has them on. */
  discussions: z.boolean().default(true),
  ...everySource,
});
export type GithubSource = z.infer<typeof GithubSource>;

export const GithubForge = z.strictObject({
  kind: z.literal("github"),
  api_url: Address.optional(),
  app: GithubApp.optional(),
  ...everyForge,
});
export type GithubForge = z.infer<typeof GithubForge>;
