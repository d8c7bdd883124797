import { z } from "zod";
import { type Diagnosis, note, ok, problem } from "../../../core/diagnosis.ts";
import { HearsayError } from "../../../core/errors.ts";
import type { GithubSource } from "../../../core/sources/github.ts";
import { request } from "../../../system/http.ts";
import { expectAnswer, ownLogin, type Repo, type Settings, settingsOf, visibilityOf } from "./api.ts";
import { listDiscussions } from "./discussion-api.ts";
import { requireCredentials } from "./discussions.ts";
import { webhookSecret } from "./webhook.ts";

export async function examineGithub(repo: Repo, config: GithubSource, env: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  const { scope, service } = repo;
  const topic = `github ${scope}`;
  const found: Diagnosis[] = [];
  /** A check gives a finding, or the words for a good one. */
  async function check(run: () => Promise<Diagnosis | string> | string): Promise<void> {
    try {
      const finding = await run();
      found.push(typeof finding === "string" ? ok(topic, finding) : finding);
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      found.push(problem(topic, error.message, error.hint));
    }
  }

  let settings: Settings | undefined;
  await check(async () => {
    settings = await settingsOf(repo);
    if (settings.full_name.toLowerCase() === scope) return `The repository is ${visibilityOf(settings)}.`;
    return note(topic, `It is now called ${settings.full_name}.`, "Replies need the new name in hearsay.yaml.");
  });
  if (!settings) return found;
  const known = settings;
  const parts = partsOf(known, config);

  if (parts.length === 0) found.push(problem(topic, NOTHING_TO_READ.reason, NOTHING_TO_READ.hint));
  if (parts.includes("issues")) {
    await check(async () => {
      expectAnswer(repo, z.array(z.unknown()), await request(service, `/repos/${scope}/issues?per_page=1`));
      return "Issues can be read.";
    });
  }
  if (parts.includes("discussions")) {
    await check(async () => {
      requireCredentials(repo);
      await listDiscussions(repo, null);
      return "Discussions can be read.";
    });
  }
  await check(() => examineReplies(repo, known, parts, topic));
  const { webhook } = config;
  if (webhook) await check(() => webhookSecret(webhook, env) && `Webhooks are expected on port ${webhook.port}.`);
  return found;
}

type Part = "issues" | "discussions";

export const NOTHING_TO_READ = {
  reason: "Issues are turned off, and there are no discussions to read.",
  hint: "Turn either on in the repository's settings, or remove the source.",
};

export function partsOf({ has_issues, has_discussions }: Settings, { discussions }: GithubSource): Part[] {
  const parts: Part[] = has_issues ? ["issues"] : [];
  return has_discussions && discussions ? [...parts, "discussions"] : parts;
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
  const needed = visibilityOf(settings) === "public" ? "public_repo" : "repo";
  const isEnough = scopes.includes("repo") || scopes.includes(needed);
  return isEnough ? can : cannot(`Give ${service.credentials} the scope ${needed}.`);
}
