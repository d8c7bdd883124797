import { posix } from "node:path";
import { parseJson } from "../../core/parse/json.ts";
import { shellQuote } from "../../system/process.ts";
import type { SetupStep } from "../proof/detect.ts";
import { subtree } from "../proof/in-folder.ts";
import { type Manifest, readManifest } from "../runners/npm.ts";
import { isDispensable } from "../runners/packages/install.ts";
import { detectManager, NODE_LOCKFILES } from "../runners/packages/manager.ts";
import { listMembers, type Member } from "../runners/packages/workspace.ts";
import type { Tree } from "../runners/runner.ts";

/** A command that begins by installing a JavaScript project's packages, such as `npm ci && npm run build`. */
const INSTALL =
  /^(?<install>(?<manager>(corepack )?(npm|pnpm|yarn|bun))( (ci|install|i))?( --[\w=-]+)*)( && (?<rest>.+))?$/s;
/** What package managers read besides manifests and lockfiles. Prisma's install reads the project's schema. */
const SETTINGS =
  /^(\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js|nvmrc|node-version|tool-versions)|pnpm-workspace\.yaml|(bunfig|\.?mise)\.toml|(\.yarn|patches)\/.*|.*\.prisma)$/;
/** A package that is copied from the project's own files, or any other that is given by a path. */
const LOCAL_PACKAGE = /"(file|link|portal):|"\.\.?(\/|")|"injected":true/;
const COPIES_PACKAGES = /inject-?workspace|install-links|["' ](file|link|portal):/i;
const IGNORES_SCRIPTS = /ignore-?scripts(?![ =:]+false)/i;
const LIFECYCLE = ["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"];
/** These can run after the install with the same effect. */
const LATE_SCRIPTS = ["postinstall", "prepublish", "prepare"];

/** A set-up in two parts: one that sees none of the project's source, and one that may build it. */
export interface SplitInstall {
  install: SetupStep[];
  /** The only files that `install` is shown, so that its result suits every commit that has the same ones. */
  inputs: string[];
  /** New text for those of them that would start the project's own scripts. */
  rewritten: Array<[path: string, text: string]>;
  build: SetupStep[];
}

/** Undefined for a set-up that may need the source to install packages. That one is run whole in every checkout. */
export async function splitInstall(repository: Tree, steps: SetupStep[]): Promise<SplitInstall | undefined> {
  const tools = steps.filter(({ role }) => role === "node" || role === "manager");
  const [step, ...later] = steps.slice(tools.length);
  if (!step || tools.some((tool, at) => tool !== steps[at])) return;
  const tree = subtree(repository, step.cwd);
  const { install, manager, rest } =
    step.role === "install"
      ? { install: step.command, manager: (await detectManager(tree)).name, rest: undefined }
      : (INSTALL.exec(step.command.trim())?.groups ?? {});
  const paths = [...tree.paths];
  const lockfiles = paths.filter((path) => NODE_LOCKFILES.has(path));
  // With no lockfile of its own, a folder may be part of a workspace above it.
  const isOwnRoot = step.cwd === "." || lockfiles.length > 0 || step.role === "install";
  if (!install || !manager || !tree.paths.has("package.json") || !isOwnRoot) return;

  const configs = await Promise.all([".npmrc", ".yarnrc", "pnpm-workspace.yaml"].map(tree.read));
  const options = [step.role ? "" : install, ...configs].join("\n");
  const members = await listMembers(tree);
  const packages = [...members, { folder: ".", manifest: await readManifest(tree) }];
  if (COPIES_PACKAGES.test(options) || packages.some((each) => needsSource(tree, each))) return;

  const scripted = packages.filter(({ manifest }) => listOwnScripts(manifest).length > 0);
  const commands = IGNORES_SCRIPTS.test(options)
    ? []
    : scripted.flatMap((each) => listScriptCommands(tree, each, manager, step));
  const command = [...commands, ...(rest ? [rest] : [])].join(" && ");

  const manifests = packages.map(({ folder }) => posix.join(folder, "package.json"));
  const inputs = new Set([...manifests, ...lockfiles, ...members.flatMap(listPrograms)]);
  return {
    install: [...tools, { ...step, command: install }],
    inputs: paths.filter((path) => inputs.has(path) || SETTINGS.test(path)).map((path) => posix.join(step.cwd, path)),
    rewritten: await Promise.all(
      scripted.map(async ({ folder }): Promise<[string, string]> => {
        const path = posix.join(folder, "package.json");
        return [posix.join(step.cwd, path), withoutScripts((await tree.read(path)) ?? "")];
      }),
    ),
    build: [...(command ? [{ name: `${step.name}, build`, command, cwd: step.cwd }] : []), ...later],
  };
}

function needsSource({ paths }: Tree, member: Member): boolean {
  const { folder, manifest } = member;
  const lists = Object.entries(manifest).filter(([key]) =>
    /ependencies(Meta)?$|^(overrides|resolutions|pnpm)$/.test(key),
  );
  const scripts = listOwnScripts(manifest);
  const buildsProgram = folder !== "." && scripts.length > 0 && listPrograms(member).some((path) => !paths.has(path));
  return (
    LOCAL_PACKAGE.test(JSON.stringify(lists)) ||
    paths.has(posix.join(folder, "binding.gyp")) ||
    scripts.some((name) => !LATE_SCRIPTS.includes(name)) ||
    buildsProgram
  );
}

/** A workspace's program is linked into node_modules/.bin only if it exists during the install. */
function listPrograms({ folder, manifest: { bin } }: Member): string[] {
  return Object.values(typeof bin === "string" ? [bin] : (bin ?? {})).map((path) => posix.join(folder, String(path)));
}

/** `only-allow` just checks which package manager was started, so it can stay in the install. */
function listOwnScripts({ scripts }: Manifest): string[] {
  return LIFECYCLE.filter((name) => scripts[name] && !/^npx (-y |--yes )?only-allow \w+$/.test(scripts[name]));
}

/** Starts those of a package's own scripts that `manager` would start at the end of an install. */
function listScriptCommands({ paths }: Tree, { folder, manifest }: Member, manager: string, step: SetupStep): string[] {
  const onlyPostinstall = manager.includes("yarn") && (folder !== "." || paths.has(".yarnrc.yml"));
  const hasPrepublish = folder === "." && !/\b(pnpm|bun)\b/.test(manager);
  const started = onlyPostinstall ? ["postinstall"] : hasPrepublish ? LATE_SCRIPTS : ["postinstall", "prepare"];
  return listOwnScripts(manifest)
    .filter((name) => started.includes(name))
    .map((name) => {
      const run = `${manager} run ${name}`;
      const command = step.role && isDispensable(manifest.scripts[name]) ? `(${run} || true)` : run;
      return folder === "." ? command : `(cd ${shellQuote(`./${folder}`)} && ${command})`;
    });
}

function withoutScripts(manifest: string): string {
  return JSON.stringify({ ...(parseJson(manifest) as object), scripts: {} });
}
