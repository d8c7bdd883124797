import { listOf } from "../../core/text.ts";
import type { InitResult } from "../../operations/project/init/index.ts";
import type { WorkflowResult } from "../../operations/project/workflow/index.ts";
import { indent, lines, next, paragraphs, section } from "../terminal/layout.ts";

const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);

function describeFile({ file, state, missing }: WorkflowResult): string {
  const lack = missing.length > 0 ? ` It does not pass on ${listOf(missing)}.` : "";
  return {
    proposed: `It would also write ${file}.`,
    created: `Wrote ${file}; commit it to the repository's default branch.`,
    updated: `Updated ${file}; commit it to the repository's default branch.`,
    unchanged: `${file} is up to date.`,
    kept: `Kept ${file}, which you have changed.${lack} For a new one, delete it and run this again.`,
  }[state];
}

function presentWorkflow(workflow: WorkflowResult): string {
  const { secrets, permissions, settings } = workflow;
  const toSet = secrets.flatMap(({ name, value }) => (value === null ? [] : `${name}: ${value}`));
  const granted = Object.entries(permissions).map(([scope, access]) => `${scope} (${access})`);
  return paragraphs(
    describeFile(workflow),
    section("Add these secrets to the repository", ...bullets(toSet)),
    section("In the repository's settings", ...bullets(settings)),
    `The job's own token gets the permissions ${listOf(granted)}.`,
    "The records go, encrypted, in the ref refs/hearsay/store. In a public repository it may hold only public sources.",
  );
}

const OFFERS = section(
  "To work without a terminal",
  "hearsay init --tracker          progress and /hearsay commands on issues, and review in pull requests",
  "hearsay init --workflow         the same, in a GitHub or Gitea workflow, with no server",
  "hearsay init --notices slack    a message when someone is needed; also discord, email or webhook",
);

const EXPORT_HINT =
  "For a GitHub project: gh issue list --state all --limit 5000 --json number,title,body,author,state,url,createdAt,updatedAt,labels,comments > issues.json";

/** A workflow lists these among its secrets. */
function presentVariables({ token, notice }: InitResult): string {
  return section(
    "Export these variables",
    token && `- ${token.variable}: a token with ${listOf(token.permissions)}.`,
    token &&
      "  Its account has to be able to write here. Prefer a bot's, since nobody may approve their own pull request.",
    notice && `- ${notice.url_env}: ${notice.kind === "email" ? "smtp://user:password@host:587" : "the webhook's URL"}`,
  );
}

function presentConfig({ config, config_file, content, git_repository, target, workflow }: InitResult): string {
  if (config === "proposed") return paragraphs(`This would be ${config_file}:`, indent(content ?? "").trimEnd());
  if (config === "created")
    return `Wrote ${config_file}; commit it to ${target}.${workflow ? "" : " Records go in .hearsay/, which git ignores."}`;
  if (workflow) return `Kept ${config_file}.`;
  return `Kept ${config_file}. The store is ready${git_repository ? `, and the target is ${target}` : ""}.`;
}

function presentNextStep({ config, has_sources, token, notice, workflow }: InitResult): string {
  if (config === "proposed") return "Nothing is written yet; add `--yes` to write it.";
  if (workflow)
    return `With the secrets exported, and a token in ${token?.variable}, \`hearsay doctor\` proves each permission.`;
  if (token || notice) return `\`hearsay doctor\` then tries them.\n${next("hearsay run --watch")}`;
  return has_sources ? next("hearsay collect") : lines(EXPORT_HINT, next("hearsay import issues.json"));
}

export function presentInit(result: InitResult): string {
  const { config, config_changes, git_repository, token, notice, workflow } = result;
  return paragraphs(
    presentConfig(result),
    !git_repository && "This folder is not a git repository: the inbox works here, but fixes need one.",
    section("Set these in the config yourself", ...bullets(config_changes)),
    workflow ? presentWorkflow(workflow) : presentVariables(result),
    git_repository && config !== "kept" && !token && !notice && OFFERS,
    presentNextStep(result),
  );
}
