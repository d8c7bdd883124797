import type { GiteaSource } from "../../../core/config/sources/gitea.ts";
import type { Source, Surroundings } from "../../../core/ports/source.ts";
import { type Diagnosis, note, ok } from "../../../core/records/diagnosis.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { diagnose, withCompleteOrGap } from "../failures.ts";
import { getInRepository, ownAccount, Repository, type Site } from "./api.ts";
import { listGiteaFiles } from "./attachments.ts";
import { giteaChannel } from "./channel.ts";
import { findVisibility, listChangedIssues, readRepository, requireIssues } from "./read.ts";
import { giteaService } from "./service.ts";

/** The issues of one repository on Gitea or Forgejo, and their comments. */
export function giteaSource(config: GiteaSource, surroundings: Surroundings): Source {
  const scope = config.repo.toLowerCase();
  const site = { service: giteaService(config, surroundings), scope, tokenEnv: config.token_env };
  const topic = `gitea ${scope}`;
  return {
    source: "gitea",
    name: scope,
    read: (memory) => withCompleteOrGap(scope, readRepository(site, memory), ({ kind }) => kind !== "blocked"),
    listChangedIssues: (memory) => listChangedIssues(site, memory),
    channelFor: ({ source, source_scope }) =>
      source === "gitea" && source_scope === scope ? giteaChannel(site) : undefined,
    filesOf: async (signal) =>
      signal.source === "gitea" && signal.source_scope === scope ? listGiteaFiles(site, signal) : undefined,
    examine: () => diagnose(topic, () => examine(site, topic)),
  };
}

async function examine(site: Site, topic: string): Promise<Diagnosis[]> {
  const { login } = await ownAccount(site);
  const repository = parseAnswer(Repository, await getInRepository(site, ""));
  requireIssues(site, repository);
  await getInRepository(site, "/issues", { type: "issues", limit: 1 });
  const reading = ok(topic, `${login} can read the issues, which are ${await findVisibility(site, repository)}.`);
  if (repository.archived) return [reading, note(topic, "It is archived, and takes no replies.", "Unarchive it.")];
  // This posts nothing, since no issue has the number 0. Gitea checks the token's scopes first, and answers 403.
  const probe = await request(site.service, `/repos/${site.scope}/issues/0/comments`, { method: "POST", json: {} });
  return probe.status === 403
    ? [reading, note(topic, `${site.tokenEnv} cannot reply.`, "Make a token with the scope write:issue.")]
    : [reading, ok(topic, `${site.tokenEnv} can reply.`)];
}
