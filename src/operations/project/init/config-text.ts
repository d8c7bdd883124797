import { stringify } from "yaml";
import type { Config } from "../../../core/config/config.ts";
import type { DetectedSource } from "../../../core/ports/forge.ts";
import { oneLine } from "../../../core/text.ts";
import { detectPattern } from "../../../domain/releases/pattern.ts";
import type { Git } from "../../../system/git/git.ts";
import { type Suite, treeAt } from "../../../verify/proof/detect.ts";
import { detectSuites } from "../../../verify/proof/discover.ts";
import { checkName } from "../../../verify/proof/suite-config.ts";
import { inline, type NoticeEntry, TRACKER_AUTONOMY } from "./offers.ts";

/** What `init` found, and what the person chose. */
export interface Choices {
  target: string;
  embeddings: "off" | "local";
  source: DetectedSource | undefined;
  /** Whether to work in that source's issues and pull requests. */
  tracker: boolean;
  notice: NoticeEntry | undefined;
}

const EXAMPLE_SOURCE = { kind: "github", repo: "owner/name" };

/** A setting that is only offered is written as a comment. */
function setting(yaml: string, isOn: boolean): string {
  return isOn ? yaml : yaml.replace(/^(?=.)/gm, "# ");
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

/** The text of a new hearsay.yaml. */
export async function proposeConfig(git: Git, config: Config, choices: Choices): Promise<string> {
  const { target, embeddings, source, tracker, notice } = choices;
  const head = await git.findCommit("HEAD");
  const tags = head ? await detectPattern(git, config, head) : undefined;
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  const checks = describeChecks(head ? await detectSuites(await treeAt(git, head)) : []);
  const [entry, isKnown] = [source?.entry ?? EXAMPLE_SOURCE, source?.isCertain ?? false];
  const autonomy = { work: "ask", merge: "ask", ...(tracker ? TRACKER_AUTONOMY : { reply: "ask", tracker: "off" }) };
  return `${stringify({ project: { target, timezone } })}
# Where \`hearsay collect\` reads feedback. It takes the token in GITHUB_TOKEN or GITEA_TOKEN.
${setting(stringify({ sources: [entry] }), isKnown)}
# Fixes become pull requests there, and with \`review: forge\` the pull request is the review.
${setting(stringify({ forge: { ...entry, review: "forge" } }), isKnown && tracker)}
# \`local\` also matches reports by meaning and across languages. The first import then downloads a model of 220 MB.
embeddings: ${embeddings}

# A patch is judged by these checks as they are committed on the target branch.
${checks}
# Replies name the first such version that has the fix. Pre-releases count only with \`prereleases: true\`.
release: { tags: ${JSON.stringify(tags?.pattern ?? config.release.tags)} }

# With no agents, people do the work: in a pull request, or with \`hearsay task claim\`.
# agents:
#   worker: { kind: codex }      # or claude, acp, command
#   reviewer: { kind: claude }

# For sources that Hearsay cannot post to. With no command, you send those replies yourself.
# replies: { command: node tools/send.mjs }

# Where to say that someone is needed: slack, discord, email or webhook.
${setting(`notices:\n  - ${inline(notice ?? { kind: "slack", url_env: "SLACK_WEBHOOK_URL" })}\n`, notice !== undefined)}
# auto acts, ask waits for a person, off does neither.
# \`tracker\` shows progress on each issue, closes it in the end, and takes /hearsay commands from its comments.
autonomy: ${inline(autonomy)}
`;
}
