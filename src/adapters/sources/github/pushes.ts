import { z } from "zod";
import { codeOf } from "../../../core/errors.ts";
import type { ForgePull, Push } from "../../../core/ports/contributions.ts";
import { Account, ForgeTime } from "../../forges/contributions.ts";
import { RepositoryApi } from "../../forges/repository-api.ts";

const Activities = z.array(z.object({ after: z.string(), timestamp: ForgeTime, actor: Account }));

/** A pull request's timeline has only its commits' own dates, so this reads the activity of the fork's branch. */
export async function listGithubPushes({ service }: RepositoryApi, { fork }: ForgePull): Promise<Push[]> {
  if (!fork?.repo) return [];
  const api = new RepositoryApi(service, fork.repo, { per_page: 100 });
  const query = { ref: `refs/heads/${fork.branch}`, direction: "asc" };
  const pushes: Push[] = [];
  try {
    for await (const { actor, timestamp, after } of api.list(Activities, "/activity", query))
      pushes.push({ by: actor?.login, at: timestamp, head: after });
  } catch (error) {
    // The token may not see a private fork.
    if (codeOf(error) === "forge_refused") return [];
    throw error;
  }
  return pushes;
}
