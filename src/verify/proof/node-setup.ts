import type { Check, Reason } from "../../core/records/evidence.ts";
import { shellQuote } from "../../system/process.ts";
import { needsBuild } from "../runners/javascript/needs-build.ts";
import { splitWords } from "../runners/npm.ts";
import type { Build } from "../runners/packages/builds.ts";
import { detectInstall } from "../runners/packages/install.ts";
import { detectManager, NODE_LOCKFILES, type PackageManager } from "../runners/packages/manager.ts";
import { describeMismatch, findNode, type NodeChoice } from "../runners/packages/node-version.ts";
import { foldersUpFrom, listMemberFolders } from "../runners/packages/workspace.ts";
import type { Tree } from "../runners/runner.ts";
import { fetchProgramCommand, linkNodeCommand } from "../tools-folder.ts";
import type { SetupStep, Suite } from "./detect.ts";
import { subtree } from "./in-folder.ts";
import { because, withNodeHint } from "./reasons.ts";
import { checkName, type SuiteConfig } from "./suite-config.ts";

/**
 * Completes the suite of a JavaScript package. Its set-up first provides the Node and the package manager that the
 * project asks for. Unless the config gives a set-up, it then installs at the root of the package's workspace, and
 * builds what the tests need.
 */
export async function withNodeSetup(tree: Tree, config: SuiteConfig, suite: Suite): Promise<Suite> {
  const root = await findWorkspaceRoot(tree, config.cwd);
  const workspace = subtree(tree, root);
  const manager = await detectManager(workspace);
  const node = await findNode(tree, config.cwd);
  const isLocked = [...NODE_LOCKFILES.keys()].some((file) => workspace.paths.has(file));
  const guessesSetup = suite.setup.length === 0 && (!config.command || isLocked);
  const install = guessesSetup ? await detectInstall(workspace) : undefined;
  const name = root === config.cwd ? checkName(config, "set-up") : "set-up";
  const setup = [...linkNode(node), ...fetchManager(manager, guessesSetup ? undefined : suite.setup), ...suite.setup];
  if (install) setup.push({ name, command: install, cwd: root, role: "install" });
  if (guessesSetup) setup.push(...(await listBuilds(tree, config, suite)).map((build) => buildStep(manager, build)));
  return { ...suite, setup, node, command: config.command ?? withManager(suite.command, manager) };
}

/** The nearest folder whose workspace has the package in `cwd`, or else `cwd`. */
async function findWorkspaceRoot(tree: Tree, cwd: string): Promise<string> {
  for (const folder of foldersUpFrom(cwd).slice(1)) {
    const members = await listMemberFolders(subtree(tree, folder));
    if (members.includes(folder === "." ? cwd : cwd.slice(folder.length + 1))) return folder;
  }
  return cwd;
}

function linkNode(node: NodeChoice | undefined): SetupStep[] {
  return node?.bin
    ? [{ name: `set-up of Node ${node.version}`, command: linkNodeCommand(node.bin), cwd: ".", role: "node" }]
    : [];
}

/** A `configured` set-up gets the manager only if it calls it, and the machine has none. */
function fetchManager({ name, spec }: PackageManager, configured: readonly SetupStep[] | undefined): SetupStep[] {
  if (!spec || (configured && !configured.some(({ command }) => splitWords(command).includes(name)))) return [];
  const fetch = fetchProgramCommand(spec);
  const command = configured ? `command -v ${name} || (${fetch})` : `${fetch} && ${name} --version`;
  return [{ name: `set-up of ${spec}`, command, cwd: ".", role: "manager" }];
}

async function listBuilds(
  tree: Tree,
  { cwd, builds = [] }: SuiteConfig,
  { command }: Suite,
): Promise<readonly Build[]> {
  const isPlanned = builds.some(({ folder }) => folder === cwd || folder === ".");
  const isNeeded = !isPlanned && (await needsBuild(subtree(tree, cwd), command));
  return isNeeded ? [...builds, { folder: cwd, script: "build" }] : builds;
}

function buildStep({ runsScripts }: PackageManager, { folder, script }: Build): SetupStep {
  const name = folder === "." ? `set-up, ${script}` : `${folder}: set-up, ${script}`;
  return { name, command: `${runsScripts} run ${shellQuote(script)}`, cwd: folder };
}

/** Runners spell the commands that they detect for npm. */
function withManager(command: string, { runsScripts, isBerry }: PackageManager): string {
  if (runsScripts === "npm") return command;
  const tool = command.replace(/^npx --no-install /, runsScripts === "pnpm" ? "pnpm exec " : `${runsScripts} run `);
  return tool.replace(/^npm (run )?/, `${runsScripts} run `).replace(/^node /, isBerry ? "yarn node " : "$&");
}

/** Names the real or the likely cause, when a suite's base stopped at `check` for `reason`. */
export function explainStop({ node, setup }: Suite, reason: Reason, check: Check | undefined): Reason {
  const isFetch = setup.some(({ role, name }) => role === "manager" && name === check?.name);
  const explained = check && isFetch ? because.managerMissing(check) : reason;
  return node?.unmet ? withNodeHint(explained, describeMismatch(node.unmet, node.version)) : explained;
}
