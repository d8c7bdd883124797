import { z } from "zod";
import type { NeedName } from "../../../core/config/permissions.ts";
import { GITEA_TOKEN_ENV, type GiteaForge, type GiteaSource } from "../../../core/config/sources/gitea.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { listOf } from "../../../core/text.ts";
import type { HttpOptions } from "../../../system/http.ts";
import {
  mayStartPush,
  NO_COMMIT,
  type PermissionProver,
  type Proof,
  passedTheTokenCheck,
} from "../../forges/permissions.ts";
import { RepositoryApi, readErrorMessage } from "../../forges/repository-api.ts";
import { listHiddenReaders, listTeams } from "./access.ts";
import { giteaService, siteUrl } from "./service.ts";

const RepositoryAccess = z.object({
  permissions: z.object({ push: z.boolean() }),
  private: z.boolean(),
  has_actions: z.boolean().optional(),
});

export function giteaPermissions(
  config: GiteaSource | GiteaForge,
  target: string,
  surroundings: Surroundings,
): PermissionProver {
  const api = new RepositoryApi(giteaService(config, surroundings), config.repo, { limit: 50 });
  const notAWriter = { cure: `Give Hearsay's account write access to ${api.repo}.` };

  async function attempt(path: string, options?: HttpOptions, refused: Proof = notAWriter): Promise<Proof> {
    const answer = await api.try(path, options);
    return passedTheTokenCheck(answer) || (/\bscope/.test(readErrorMessage(answer)) ? false : refused);
  }
  // Gitea checks the token's scopes and the account's rights before it looks at a body, and this one fits no request.
  const post = (path: string): Promise<Proof> => attempt(path, { method: "POST", json: [] });

  const provers: Record<NeedName, () => Promise<Proof>> = {
    comment: () => post("/issues/0/comments"),
    label: () => post("/labels"),
    ask_access: async () => (await attempt("/assignees")) === true && proveTeamsKnown(api),
    // Gitea lets a reader begin a push too, since that is one way to open a pull request.
    push: async () =>
      (await api.call(RepositoryAccess, "")).permissions.push ? mayStartPush(api, siteUrl(config)) : notAWriter,
    async open_pull() {
      const proof = await post("/pulls");
      return proof === true ? post("/issues/0/comments") : proof;
    },
    read_reviews: () => attempt("/pulls?limit=1"),
    read_checks: () => attempt(`/commits/${encodeURIComponent(target)}/statuses?limit=1`),
    async read_logs() {
      // Only Gitea's own Actions have logs that it can serve, and a public repository shows them to anyone.
      const repository = await api.call(RepositoryAccess, "");
      if (!repository.has_actions || !repository.private) return true;
      return attempt(
        "/actions/runs?limit=1",
        {},
        {
          doubt: `Gitea lists the runs of ${api.repo} only to its owners, so the log of a failed check may not be found.`,
          cure: "If the worker needs those logs, use an owner's token.",
        },
      );
    },
    set_status: () => post(`/statuses/${NO_COMMIT}`),
  };
  const credentials = `the token in ${config.token_env ?? GITEA_TOKEN_ENV}`;
  return { kind: "gitea", api, credentials, prove: (need) => provers[need]() };
}

async function proveTeamsKnown(api: RepositoryApi): Promise<Proof> {
  const hidden = await listHiddenReaders(api, await listTeams(api));
  if (hidden.length === 0) return true;
  return {
    doubt: `Gitea hides who is in ${listOf(hidden)}, which may only read. So a writer counts only if they own the organisation, share a team with Hearsay's account, or are known to be in no team.`,
    cure: `Add the account to ${listOf(hidden)}, and give its token read:organization.`,
  };
}
