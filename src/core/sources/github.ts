import { z } from "zod";
import { Address, everySource, Repository } from "./common.ts";

export const GithubSource = z.strictObject({
  kind: z.literal("github"),
  repo: Repository,
  api_url: Address.optional(),
  ...everySource,
});
export type GithubSource = z.infer<typeof GithubSource>;
