import { z } from "zod";
import type { ForgePull, Push } from "../../../core/ports/contributions.ts";
import { parseAnswer } from "../../../system/http.ts";
import { RepositoryApi, requireSuccess } from "../../forges/repository-api.ts";
import { Account, ForgeTime } from "../../forges/schemas.ts";

const Activities = z.array(z.object({ after: z.string(), timestamp: ForgeTime, actor: Account.nullish() }));

/** A pull request's timeline has only its commits' own dates, so this reads the last 100 pushes to the fork's branch. */
export async function listGithubPushes({ service }: RepositoryApi, { fork }: ForgePull): Promise<Push[]> {
  if (!fork?.repo) return [];
  const query = { ref: `refs/heads/${fork.branch}`, direction: "desc", per_page: 100 };
  const answer = await new RepositoryApi(service, fork.repo, {}).try("/activity", { query });
  // The token may not see a private fork.
  if (answer.status === 403 || answer.status === 404) return [];
  return parseAnswer(Activities, requireSuccess(answer))
    .map(({ actor, timestamp, after }) => ({ by: actor?.login, at: timestamp, head: after }))
    .reverse();
}
