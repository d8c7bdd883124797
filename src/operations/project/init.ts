import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { stringify } from "yaml";
import { z } from "zod";
import { detectSourceAt } from "../../adapters/sources/index.ts";
import type { Config } from "../../core/config/config.ts";
import { refused } from "../../core/errors.ts";
import type { DetectedSource } from "../../core/ports/forge.ts";
import { authorize } from "../../core/roles.ts";
import { oneLine } from "../../core/text.ts";
import { findHome } from "../../domain/outward/ref-store/home.ts";
import { detectPattern } from "../../domain/releases/pattern.ts";
import { Git } from "../../system/git/git.ts";
import { parseConfig } from "../../system/settings.ts";
import { type Suite, treeAt } from "../../verify/proof/detect.ts";
import { detectSuites } from "../../verify/proof/discover.ts";
import { checkName } from "../../verify/proof/suite-config.ts";
import { Flag, operation, Text } from "../operation.ts";
import type { Session } from "../session.ts";
import { type Host, requireTopOfRepository, setUpWorkflow, type WorkflowResult } from "./workflow/index.ts";

export interface InitResult {
  config_file: string;
  /** `proposed` means that nothing was written, for want of `--yes`. */
  config: "proposed" | "created" | "kept";
  /** The text of a new config. */
  content: string | null;
  git_repository: boolean;
  has_sources: boolean;
  /** The branch that the config has to be committed on. */
  target: string;
  /** Only with `workflow`. */
  workflow?: WorkflowResult;
}

/** The issue tracker that a remote's address points to. Any login in the address is left out. */
export function sourceAt(remote: string): DetectedSource | undefined {
  const address = remote.includes("://") ? remote : remote.replace(/^([^/:]+):/, "ssh://$1/");
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const [, prefix = "", repo] = url?.pathname.replace(/(\.git)?\/?$/, "").match(/^(.*)\/([\w.-]+\/[\w.-]+)$/) ?? [];
  if (!url?.hostname || !repo) return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname}`;
  return detectSourceAt({ hostname: url.hostname, origin, prefix, repo });
}

/** In a fork, reports are written upstream. */
async function detectSource(git: Git): Promise<DetectedSource | undefined> {
  const remote = (await git.ask(["config", "remote.upstream.url"])) ?? (await git.ask(["config", "remote.origin.url"]));
  return remote ? sourceAt(remote) : undefined;
}

/** The repository that a workflow would run in. Where nothing says, it is taken to be on GitHub. */
async function detectHost(root: string, config: Config): Promise<DetectedSource & { entry: Host }> {
  const origin = sourceAt((await new Git(root).ask(["config", "remote.origin.url"])) ?? "");
  const known = (await findHome({ root, config })) ?? origin?.entry ?? config.sources.find((each) => "repo" in each);
  const address = Object.entries(known ?? {}).filter(([key]) => ["kind", "url", "api_url", "repo"].includes(key));
  return { entry: { kind: "github", repo: "owner/name", ...Object.fromEntries(address) }, isCertain: Boolean(known) };
}

async function detectTarget(git: Git): Promise<string> {
  const remoteDefault = (await git.ask(["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]))?.replace(
    "origin/",
    "",
  );
  for (const branch of [remoteDefault, "main", "master"]) {
    if (branch && (await git.findCommit(`refs/heads/${branch}`))) return branch;
  }
  return (await git.ask(["symbolic-ref", "--short", "HEAD"])) ?? "main";
}

function describeSource(detected: DetectedSource | undefined): string {
  const lines = stringify({ sources: [detected?.entry ?? { kind: "github", repo: "owner/name" }] });
  return `# Where \`hearsay collect\` reads feedback. It takes the token in GITHUB_TOKEN or GITEA_TOKEN.\n${detected?.isCertain ? lines : lines.replace(/^(?=.)/gm, "# ")}`;
}

/** A JavaScript install follows the lockfile, and a workspace's suites follow its packages, so neither is written. */
function describeChecks(suites: readonly Suite[]): string {
  const [first] = suites;
  if (!first)
    return "# checks:\n#   setup: npm ci\n#   test: { runner: node, command: node --test }\n#   required: [npm run lint]\n";
  const { name, runner, command, setup } = first;
  if (!name && !(setup.length > 0 && runner.toolchain === "node"))
    return stringify({ checks: { setup: setup.at(-1)?.command, test: { runner: runner.name, command } } });
  const lines = suites.map((suite) => `#   ${oneLine(checkName(suite, suite.command), 200)}\n`);
  return `# While they name no tests, each proof detects the set-up and the suites. At present it runs:\n${lines.join("")}# checks:\n#   required: [npm run lint]\n`;
}

/** `host` is the repository of a workflow, if there is to be one. */
async function proposeConfig(
  git: Git,
  config: Config,
  { embeddings, target, host }: { embeddings: "off" | "local"; target: string; host: DetectedSource | undefined },
): Promise<string> {
  const head = await git.findCommit("HEAD");
  const tags = head ? await detectPattern(git, config, head) : undefined;
  const project = {
    target,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
  };
  const checks = describeChecks(head ? await detectSuites(await treeAt(git, head)) : []);
  return `${stringify({ project })}
${describeSource(host ?? (await detectSource(git)))}${host?.isCertain ? `\n${stringify({ forge: { ...host.entry, review: "forge" } })}` : ""}
# \`local\` also matches reports by meaning and across languages. The first import then downloads a model of 220 MB.
embeddings: ${embeddings}

# A patch is judged by these checks as they are committed on the target branch.
${checks}
# Replies name the first such version that has the fix. Pre-releases count only with \`prereleases: true\`.
release: { tags: ${JSON.stringify(tags?.pattern ?? config.release.tags)} }

# With no agents, people do the work: \`hearsay task claim\`.
# agents:
#   worker: { kind: codex }      # or claude, acp, command
#   reviewer: { kind: claude }

# For sources that Hearsay cannot post to. With no command, you send those replies yourself.
# replies: { command: node tools/send.mjs }

# auto acts, ask waits for a person, off does neither.
autonomy: { work: ask, merge: ask, ${host ? "publish: auto, reply: auto, tracker: auto" : "reply: ask"} }
`;
}

/** The target's config counts, even on a branch that lacks the file. */
async function hasConfig(session: Session): Promise<boolean> {
  const { configFile, isCommitted } = await session.settings();
  return isCommitted || existsSync(configFile);
}

export const init = operation({
  permission: "collect",
  remote: false,
  input: z.strictObject({
    yes: Flag,
    embeddings: z.enum(["off", "local"]).optional(),
    target: Text.optional(),
    workflow: Flag,
  }),
  refUse: () => "none",
  async run({ yes, embeddings, target, workflow }, session, actor): Promise<InitResult> {
    if (target !== undefined && (await hasConfig(session))) {
      authorize(actor, "operate");
      await session.changeTarget(target);
    }
    const { root, configFile, config } = await session.settings();
    const exists = await hasConfig(session);
    const git = new Git(root);
    if (workflow) await requireTopOfRepository(root, configFile);
    const host = workflow ? await detectHost(root, config) : undefined;
    const has_sources = exists ? config.sources.length > 0 : Boolean((host ?? (await detectSource(git)))?.isCertain);
    const withWorkflow = async (result: InitResult): Promise<InitResult> => {
      if (!host) return result;
      const used = result.content === null ? config : parseConfig(configFile, result.content);
      return { ...result, workflow: await setUpWorkflow(root, used, host.entry, result.config === "proposed") };
    };
    const found = { config_file: configFile, has_sources, git_repository: (await git.root()) !== undefined };
    if (exists) {
      if (embeddings && embeddings !== config.embeddings) {
        throw refused(
          "config_exists",
          `${configFile} exists, and \`init\` never changes it.`,
          `Set \`embeddings: ${embeddings}\` in it.`,
        );
      }
      const project = await session.project();
      return withWorkflow({ ...found, config: "kept", content: null, target: project.config.project.target });
    }
    const branch = target ?? (await detectTarget(git));
    const content = await proposeConfig(git, config, { embeddings: embeddings ?? "off", target: branch, host });
    if (!yes) return withWorkflow({ ...found, config: "proposed", content, target: branch });
    await writeFile(configFile, content, { flag: "wx" });
    await session.project();
    return withWorkflow({ ...found, config: "created", content, target: branch });
  },
});
