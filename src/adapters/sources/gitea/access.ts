import { z } from "zod";
import type { Access } from "../../../core/ports/tracker.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { type RepositoryApi, requireSuccess } from "../../forges/repository-api.ts";
import { User } from "./api.ts";

const ACCESS: Record<string, Access> = { owner: "admin", admin: "admin", write: "write" };

const Permission = z.object({ permission: z.string() });
const Team = z.object({
  id: z.int(),
  name: z.string(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});
type Team = z.infer<typeof Team>;

/**
 * Gitea tells only the repository's admins what another account may do, and even they are told "read" for a member of
 * a team that may write. So the rest is worked out from what a writer may see. In doubt, the answer is "none".
 */
export async function findAccess(api: RepositoryApi, login: string): Promise<Access> {
  const [owner = "", name] = [api.repo.split("/")[0], encodeURIComponent(login)];
  if (login.toLowerCase() === owner) return "admin";
  const stated = await ask(api, Permission, `/repos/${api.repo}/collaborators/${name}/permission`);
  const access = ACCESS[stated?.permission ?? ""];
  if (access) return access;

  // Those who can be given an issue are the writers, and the members of any team that can see pull requests.
  const assignees = await api.call(z.array(User), "/assignees");
  if (!assignees.some((user) => user.login.toLowerCase() === login.toLowerCase())) return "none";
  const teams = await listTeams(api);
  if (teams.length === 0) return "write";
  const inOrganisation = await ask(
    api,
    z.object({ is_owner: z.boolean() }),
    `/users/${name}/orgs/${owner}/permissions`,
  );
  if (inOrganisation?.is_owner) return "admin";

  const granted: Access[] = [];
  for (const team of teams)
    if (await ask(api, User, `/teams/${team.id}/members/${name}`)) granted.push(accessOfTeam(team));
  if (granted.includes("admin")) return "admin";
  if (granted.includes("write")) return "write";
  if (granted.length > 0) return "none";
  return (await listHiddenReaders(api, teams)).length === 0 || (await isOutsider(api, owner, name)) ? "write" : "none";
}

/** The teams that may not write, and whose members the token cannot see. They cannot be told from writers. */
export async function listHiddenReaders(api: RepositoryApi, teams: Team[]): Promise<string[]> {
  const hidden: string[] = [];
  for (const team of teams.filter((each) => accessOfTeam(each) === "none"))
    if (!(await ask(api, z.array(User), `/teams/${team.id}/members?limit=1`))) hidden.push(team.name);
  return hidden;
}

/** Only a member is told for certain that someone is not one. */
async function isOutsider(api: RepositoryApi, organisation: string, name: string): Promise<boolean> {
  const membership = async (login = ""): Promise<number> =>
    (await request(api.service, `/orgs/${organisation}/members/${login}`)).status;
  return (await membership((await ask(api, User, "/user"))?.login)) === 204 && (await membership(name)) === 404;
}

/** A person's repository has none, and answers 405. */
export async function listTeams(api: RepositoryApi): Promise<Team[]> {
  const answer = await api.try("/teams");
  return answer.status === 405 ? [] : parseAnswer(z.array(Team), requireSuccess(answer));
}

function accessOfTeam({ permission, units_map }: Team): Access {
  return ACCESS[permission] === "admin" ? "admin" : (ACCESS[units_map?.["repo.code"] ?? ""] ?? "none");
}

/** Undefined if Gitea will not say. */
async function ask<Answer>(api: RepositoryApi, schema: z.ZodType<Answer>, path: string): Promise<Answer | undefined> {
  const answer = await request(api.service, path);
  return answer.status === 403 || answer.status === 404 ? undefined : parseAnswer(schema, requireSuccess(answer));
}
