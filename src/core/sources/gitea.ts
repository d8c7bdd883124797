import { z } from "zod";
import { Address, everySource, Repository } from "./common.ts";

export const GiteaSource = z.strictObject({ kind: z.literal("gitea"), url: Address, repo: Repository, ...everySource });
export type GiteaSource = z.infer<typeof GiteaSource>;
