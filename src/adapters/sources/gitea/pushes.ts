import { z } from "zod";
import { parseJson } from "../../../core/parse/json.ts";
import type { ForgePull, Push } from "../../../core/ports/contributions.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";
import { Account, ForgeTime } from "../../forges/schemas.ts";

const Timeline = z
  .array(z.object({ id: z.int(), type: z.string(), body: z.string(), user: Account.nullish(), created_at: ForgeTime }))
  .nullable();
const Pushed = z.object({ commit_ids: z.array(z.string()) });

/** Opening a pull request counts as a push by its author. Asked for no page, Gitea gives the whole timeline. */
export async function listGiteaPushes(api: RepositoryApi, { number }: ForgePull): Promise<Push[]> {
  const events = (await api.call(Timeline, `/issues/${number}/timeline`)) ?? [];
  return events
    .filter(({ type }) => type === "pull_push")
    .sort((a, b) => a.id - b.id)
    .map(({ user, created_at, body }) => ({
      by: user?.login,
      at: created_at,
      head: Pushed.safeParse(parseJson(body)).data?.commit_ids.at(-1) ?? "",
    }));
}
