import type { GithubSource } from "../../../core/config/sources/github.ts";
import { HearsayError } from "../../../core/errors.ts";
import type { Memory, Source, SourceEvent, Surroundings } from "../../../core/ports/source.ts";
import { withCompleteOrGap } from "../failures.ts";
import { fetchSettings, type Repo, repositoryVisibility } from "./api.ts";
import { listGithubFiles } from "./attachments.ts";
import { canAnswer, githubChannel } from "./channel.ts";
import { readDiscussions } from "./discussions.ts";
import { enabledParts, examineGithub } from "./examine.ts";
import { listChangedIssues, readIssues } from "./issues.ts";
import { githubService } from "./service.ts";
import { staffMarker } from "./staff.ts";
import { judgeDelivery, listenForWebhooks } from "./webhook.ts";

const READERS = { issues: readIssues, discussions: readDiscussions };

export function githubSource(config: GithubSource, surroundings: Surroundings): Source {
  const scope = config.repo.toLowerCase();
  const repo: Repo = { scope, service: githubService(config, surroundings) };
  const channel = githubChannel((signal) => ({ scope, service: { ...repo.service, signal } }));
  const { webhook } = config;
  return {
    source: "github",
    name: scope,
    read: (memory) => withCompleteOrGap(scope, read(repo, config, memory)),
    listChangedIssues: (memory) => listChangedIssues(repo, memory),
    channelFor: (signal) =>
      signal.source === "github" && signal.source_scope === scope && canAnswer(signal) ? channel : undefined,
    filesOf: async (signal) =>
      signal.source === "github" && signal.source_scope === scope ? listGithubFiles(repo.service, signal) : undefined,
    examine: () => examineGithub(repo, config, surroundings.env),
    ...(webhook?.port && { listen: (wake) => listenForWebhooks(webhook, repo, surroundings, wake) }),
    ...(webhook && {
      receive: (delivery) => judgeDelivery(delivery, surroundings.env[webhook.secret_env], repo, surroundings),
    }),
  };
}

async function* read(repo: Repo, config: GithubSource, memory: Memory): AsyncGenerator<SourceEvent> {
  const settings = await fetchSettings(repo);
  const visibility = repositoryVisibility(settings);
  yield { type: "visibility", scope: repo.scope, visibility };

  const markStaff = staffMarker(repo, memory);
  // Discussions are still read when issues fail.
  let firstError: HearsayError | undefined;
  for (const part of enabledParts(settings, config)) {
    try {
      for await (const page of READERS[part](repo, settings, memory)) {
        if (page.type !== "page") yield page;
        else {
          const items = await markStaff(page.items.map((item) => ({ ...item, visibility })));
          yield { ...page, items, pulls: page.pulls?.map((pull) => ({ ...pull, visibility })) };
        }
      }
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      firstError ??= error;
    }
  }
  if (firstError) throw firstError;
}
