import { z } from "zod";
import type { GithubSource, GithubWebhook } from "../../../core/config/sources/github.ts";
import { blocked } from "../../../core/errors.ts";
import { type Diagnosis, note, ok, problem } from "../../../core/records/diagnosis.ts";
import { request } from "../../../system/http.ts";
import { diagnose } from "../failures.ts";
import { fetchSettings, ownLogin, parseSuccess, type Repo, repositoryVisibility, type Settings } from "./api.ts";
import { listDiscussions } from "./discussion-api.ts";
import { requireCredentials } from "./discussions.ts";
import { listWriters } from "./staff.ts";
import { webhookSecret } from "./webhook.ts";

export function examineGithub(repo: Repo, config: GithubSource, env: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  const { scope } = repo;
  const { webhook } = config;
  const topic = `github ${scope}`;
  const check = (run: () => Promise<Diagnosis>): Promise<Diagnosis[]> => diagnose(topic, async () => [await run()]);

  return diagnose(topic, async () => {
    const settings = await fetchSettings(repo);
    const parts = enabledParts(settings, config);
    const found = [
      settings.full_name.toLowerCase() === scope
        ? ok(topic, `The repository is ${repositoryVisibility(settings)}.`)
        : note(topic, `It is now called ${settings.full_name}.`, "Replies need the new name in hearsay.yaml."),
    ];
    for (const part of parts) found.push(...(await check(() => examineReading(repo, part, topic))));
    found.push(...(await diagnose(topic, () => examineStaff(repo, topic))));
    found.push(...(await check(() => examineReplies(repo, settings, parts, topic))));
    if (webhook) found.push(...(await check(async () => examineWebhook(webhook, env, topic))));
    return found;
  });
}

type Part = "issues" | "discussions";

export function enabledParts({ has_issues, has_discussions }: Settings, { discussions }: GithubSource): Part[] {
  const parts: Part[] = has_issues ? ["issues"] : [];
  if (has_discussions && discussions) parts.push("discussions");
  if (parts.length > 0) return parts;
  const hint = "Turn either on in the repository's settings, or remove the source.";
  throw blocked("no_access", "Issues are turned off, and there are no discussions to read.", hint);
}

async function examineReading(repo: Repo, part: Part, topic: string): Promise<Diagnosis> {
  if (part === "discussions") {
    requireCredentials(repo);
    await listDiscussions(repo, null);
  } else {
    parseSuccess(repo, z.array(z.unknown()), await request(repo.service, `/repos/${repo.scope}/issues?per_page=1`));
  }
  return ok(topic, `Its ${part} can be read.`);
}

async function examineStaff(repo: Repo, topic: string): Promise<Diagnosis[]> {
  if (await listWriters(repo)) return [];
  const message = "GitHub does not say who may write to it, so private members count as reporters.";
  return [note(topic, message, "List them under `staff` in hearsay.yaml.")];
}

function examineWebhook(webhook: GithubWebhook, env: NodeJS.ProcessEnv, topic: string): Diagnosis {
  webhookSecret(webhook, env);
  return ok(topic, `Webhooks are expected ${webhook.port ? `on port ${webhook.port}` : "through `hearsay serve`"}.`);
}

async function examineReplies(repo: Repo, settings: Settings, parts: Part[], topic: string): Promise<Diagnosis> {
  const { service, scope } = repo;
  if (!service.hasCredentials) {
    return note(topic, "With no token there are 60 requests an hour, and no replies.", `Set ${service.credentials}.`);
  }
  if (settings.archived) return note(topic, "An archived repository takes no replies.", "Unarchive it to reply.");
  const login = await ownLogin(repo);
  const cannot = (cure: string): Diagnosis => problem(topic, `${login} cannot reply.`, cure);
  const can = ok(topic, `Replies are posted as ${login}.`);

  const permissions = await service.appPermissions?.();
  if (permissions) {
    const lacking = parts.filter((part) => permissions[part] !== "write");
    return lacking.length > 0 ? cannot(`Give ${service.credentials} write access to ${lacking.join(" and ")}.`) : can;
  }
  const scopes = (await request(service, `/repos/${scope}`)).headers.get("x-oauth-scopes")?.split(/,\s*/);
  if (!scopes) {
    const message = `Replies are posted as ${login}, but GitHub does not say whether this kind of token may write.`;
    return note(topic, message, `See that it has write access to ${parts.join(" and ")}.`);
  }
  const needed = repositoryVisibility(settings) === "public" ? "public_repo" : "repo";
  const isEnough = scopes.includes("repo") || scopes.includes(needed);
  return isEnough ? can : cannot(`Give ${service.credentials} the scope ${needed}.`);
}
