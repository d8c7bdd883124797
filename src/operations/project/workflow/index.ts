import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Config } from "../../../core/config/config.ts";
import type { ForgeKind } from "../../../core/config/sources/index.ts";
import { invalid, messageOf } from "../../../core/errors.ts";
import { Git } from "../../../system/git/git.ts";
import { digest } from "../../../system/ids.ts";
import { CONFIG_FILE } from "../../../system/settings.ts";
import { WORKFLOW_FILES } from "../../records-place.ts";
import { listSecrets, listSettings, type Secret } from "./needs.ts";
import { workflowText } from "./text.ts";

export interface WorkflowResult {
  /** From the repository's root. */
  file: string;
  /** `kept` means that a person has changed the file, so it was left as it is. */
  state: "proposed" | "created" | "updated" | "unchanged" | "kept";
  secrets: Secret[];
  /** The variables that a kept file does not pass on. */
  missing: string[];
  /** What the job's own token may do. */
  permissions: Record<string, string>;
  settings: string[];
}

/** The repository that Hearsay works in, with the keys of `forge`. */
export type Host = Record<string, unknown> & { kind: ForgeKind };

/** Contents for the records and branches, statuses for proofs, and checks and actions for why a check failed. */
const JOB_PERMISSIONS = {
  contents: "write",
  issues: "write",
  "pull-requests": "write",
  statuses: "write",
  discussions: "write",
  checks: "read",
  actions: "read",
};

/** The first line has a digest of the rest, which shows whether anyone has changed it. */
function stamped(text: string): string {
  return `# \`hearsay init --workflow\` keeps this file up to date, until you change it. ${digest(text).slice(0, 12)}\n${text}`;
}

/** A forge looks for workflows only at the top of a repository, and a job looks for its config there. */
export async function requireTopOfRepository(root: string, configFile: string): Promise<void> {
  const isBelowTop = Boolean(await new Git(root).ask(["rev-parse", "--show-prefix"]));
  if (!isBelowTop && configFile === join(root, CONFIG_FILE)) return;
  throw invalid(
    "no_workflow",
    `A workflow reads ${CONFIG_FILE} at the top of the repository, and this project's config is ${configFile}.`,
    "Move it there, and run this again.",
  );
}

/** Writes the workflow, unless `isProposal`, and says what else it needs. It contacts nothing. */
export async function setUpWorkflow(
  root: string,
  config: Config,
  host: Host,
  isProposal: boolean,
): Promise<WorkflowResult> {
  const { kind: forge } = host;
  const secrets = listSecrets(config, forge);
  const usesJobToken = secrets.some(({ value }) => value === null);
  const permissions = usesJobToken ? JOB_PERMISSIONS : { contents: "read" };
  const { target } = config.project;
  const text = stamped(workflowText({ forge, target, tags: config.release.tags, secrets, permissions }));
  const file = chooseFile(root, forge);
  const path = join(root, file);
  // Git on Windows may have changed the line ends.
  const old = (await readFile(path, "utf8").catch(() => undefined))?.replaceAll("\r\n", "\n");
  const state = isProposal ? "proposed" : compare(old, text);
  if (state === "created" || state === "updated") await save(path, text);
  return {
    file,
    state,
    secrets,
    missing: state === "kept" ? secrets.map(({ variable }) => variable).filter((name) => !old?.includes(name)) : [],
    permissions,
    settings: listSettings(config, forge, usesJobToken),
  };
}

/** Gitea reads GitHub's folder only while it has none of its own, so making one would switch the project's CI off. */
function chooseFile(root: string, forge: ForgeKind): string {
  const hasFolder = (kind: ForgeKind): boolean => existsSync(dirname(join(root, WORKFLOW_FILES[kind])));
  return WORKFLOW_FILES[hasFolder("github") && !hasFolder(forge) ? "github" : forge];
}

function compare(old: string | undefined, text: string): WorkflowResult["state"] {
  if (old === undefined) return "created";
  if (old === text) return "unchanged";
  return old === stamped(old.slice(old.indexOf("\n") + 1)) ? "updated" : "kept";
}

async function save(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (error) {
    throw invalid("unwritable_file", `Cannot write ${path}: ${messageOf(error)}`, "Make room for it, and try again.");
  }
}
