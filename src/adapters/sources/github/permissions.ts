import { z } from "zod";
import { type NeedName, TOKEN_NEEDS } from "../../../core/config/permissions.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { parseAnswer } from "../../../system/http.ts";
import {
  mayStartPush,
  NO_COMMIT,
  type PermissionProver,
  type Proof,
  passedTheTokenCheck,
} from "../../forges/permissions.ts";
import { RepositoryApi, requireSuccess } from "../../forges/repository-api.ts";
import { type GithubAccess, type GithubService, githubService, siteUrl } from "./service.ts";

const RepositoryAccess = z.object({
  private: z.boolean().optional(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});
const Rows = z.array(z.object({ number: z.int(), pull_request: z.unknown().optional() }));

export function githubPermissions(
  config: GithubAccess & { repo: string },
  target: string,
  surroundings: Surroundings,
): PermissionProver {
  const service = githubService(config, surroundings);
  const api = new RepositoryApi(service, config.repo, { per_page: 100 });
  const mayRead = async (path: string): Promise<boolean> => passedTheTokenCheck(await api.try(path));
  const mayWrite = async (need: NeedName, tryIt: () => Promise<Proof>): Promise<Proof> =>
    (await readStated(api, service, need)) ?? tryIt();
  let onIssues: Promise<Proof> | undefined;
  const mayWriteIssues = (): Promise<Proof> => (onIssues ??= mayWrite("label", () => editNothing(api, "issues")));
  const provers: Record<NeedName, () => Promise<Proof>> = {
    comment: mayWriteIssues,
    label: mayWriteIssues,
    ask_access: () => mayRead(`/collaborators/${config.repo.split("/")[0]}/permission`),
    push: () => mayWrite("push", () => mayStartPush(api, siteUrl(service))),
    open_pull: () => mayWrite("open_pull", () => editNothing(api, "pulls")),
    read_reviews: () => mayRead("/pulls?per_page=1"),
    read_checks: async () =>
      (await mayRead(`/commits/${encodeURIComponent(target)}/check-runs?per_page=1`)) ||
      (!config.app && {
        cure: "Give it Checks (read). A fine-grained token cannot have that: use a classic one, or an App.",
      }),
    read_logs: () => mayRead("/actions/runs?per_page=1"),
    set_status: () =>
      mayWrite("set_status", async () =>
        passedTheTokenCheck(await api.try(`/statuses/${NO_COMMIT}`, { method: "POST", json: { state: "pending" } })),
      ),
  };
  return {
    kind: "github",
    api,
    credentials: service.credentials,
    prove: async (need) => (service.hasCredentials ? provers[need]() : { cure: `Set ${service.credentials}.` }),
  };
}

/** GitHub says what an App and a classic token may write. For a fine-grained token or a workflow's, it takes a try. */
async function readStated(api: RepositoryApi, service: GithubService, need: NeedName): Promise<Proof | undefined> {
  const granted = await service.appPermissions?.();
  if (granted) return granted[TOKEN_NEEDS[need].github[0]] === "write";
  const answer = requireSuccess(await api.try(""));
  const repository = parseAnswer(RepositoryAccess, answer);
  // A workflow's token has no account, and is shown no rights.
  const reader = repository.permissions?.push === false && (await service.login());
  if (reader) return { cure: `Give ${reader} write access to ${api.repo}.` };
  const scopes = answer.headers.get("x-oauth-scopes")?.split(/,\s*/);
  if (!scopes) return undefined;
  const needed = repository.private ? "repo" : "public_repo";
  return (
    scopes.includes("repo") || scopes.includes(needed) || { cure: `Give ${service.credentials} the scope ${needed}.` }
  );
}

/** An edit that names no field changes nothing, and takes the same permission as any other. */
async function editNothing(api: RepositoryApi, list: "issues" | "pulls"): Promise<Proof> {
  const answer = await api.try(`/${list}?state=all&per_page=30`);
  if (!passedTheTokenCheck(answer)) return false;
  const latest = parseAnswer(Rows, requireSuccess(answer)).find(({ pull_request }) => !pull_request);
  if (latest) return passedTheTokenCheck(await api.try(`/${list}/${latest.number}`, { method: "PATCH", json: {} }));
  const what = list === "issues" ? "issue" : "pull request";
  return {
    doubt: `GitHub does not say what this kind of token may do to ${what}s, and there is none to try it on.`,
    cure: `Run \`hearsay doctor\` again after the next ${what}.`,
  };
}
