import { posix } from "node:path";
import type { SetupStep } from "../proof/detect.ts";
import { subtree } from "../proof/in-folder.ts";
import { readManifest } from "../runners/npm.ts";
import { isDispensable } from "../runners/packages/install.ts";
import { detectManager, NODE_LOCKFILES } from "../runners/packages/manager.ts";
import type { Tree } from "../runners/runner.ts";

/** A command that begins by installing a JavaScript project's packages, such as `npm ci && npm run build`. */
const INSTALL =
  /^(?<install>(?<manager>(corepack )?(npm|pnpm|yarn|bun))( (ci|install|i))?( --[\w=-]+)*)( && (?<rest>.+))?$/s;
/** What package managers read besides manifests and lockfiles. Prisma's install reads the project's schema. */
const SETTINGS =
  /^(\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js|nvmrc|node-version|tool-versions)|pnpm-workspace\.yaml|(bunfig|\.?mise)\.toml|(\.yarn|patches)\/.*|.*\.prisma)$/;
/** A package that is copied from the project's own files, or any other that is given by a path. */
const LOCAL_PACKAGE = /"(file|link|portal):|"\.\.?(\/|")/;
const LIFECYCLE = ["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"];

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
  if (!install || !manager || !tree.paths.has("package.json") || (step.cwd !== "." && lockfiles.length === 0)) return;

  const manifest = await readManifest(tree);
  const isWorkspace = "workspaces" in manifest || tree.paths.has("pnpm-workspace.yaml");
  const members = isWorkspace ? paths.filter((path) => path.endsWith("/package.json")) : [];
  const programs: string[] = [];
  for (const path of ["package.json", ...members]) {
    const { scripts, bin, dependenciesMeta, ...own } =
      path === "package.json" ? manifest : await readManifest(tree, path);
    const lists = Object.entries(own).filter(([key]) => /ependencies$|^(overrides|resolutions|pnpm)$/.test(key));
    const inFolder = (name: unknown): string => posix.join(posix.dirname(path), String(name));
    if (LOCAL_PACKAGE.test(JSON.stringify(lists)) || dependenciesMeta || tree.paths.has(inFolder("binding.gyp")))
      return;
    if (path === "package.json") continue;
    if (listOwnScripts(scripts).length > 0) return;
    // A workspace's program is linked into node_modules/.bin only if it exists.
    programs.push(...Object.values(typeof bin === "string" ? [bin] : (bin ?? {})).map(inFolder));
  }

  const settings = paths.filter((path) => SETTINGS.test(path));
  const options = [
    step.role ? "" : install,
    ...(await Promise.all([".npmrc", ".yarnrc", "pnpm-workspace.yaml"].map(tree.read))),
  ].join("\n");
  if (/inject-?workspace|install-links|["' ](file|link|portal):/i.test(options)) return;
  const own = /ignore-?scripts(?![ =:]+false)/i.test(options) ? [] : listOwnScripts(manifest.scripts);
  if (own.some((name) => !/^(postinstall|prepublish|prepare)$/.test(name))) return;
  const started = own.filter((name) => scriptsStartedBy(manager, tree).includes(name));
  const runScript = (name: string): string =>
    step.role && isDispensable(manifest.scripts[name]) ? `(${manager} run ${name} || true)` : `${manager} run ${name}`;
  const command = [...started.map(runScript), ...(rest ? [rest] : [])].join(" && ");

  const fromRoot = (path: string): string => posix.join(step.cwd, path);
  const scripts = Object.fromEntries(Object.entries(manifest.scripts).filter(([name]) => !own.includes(name)));
  const text = (await tree.read("package.json")) ?? "";
  return {
    install: [...tools, { ...step, command: install }],
    inputs: ["package.json", ...lockfiles, ...settings, ...members, ...programs].map(fromRoot),
    rewritten: own.length > 0 ? [[fromRoot("package.json"), JSON.stringify({ ...JSON.parse(text), scripts })]] : [],
    build: [...(command ? [{ name: `${step.name}, build`, command, cwd: step.cwd }] : []), ...later],
  };
}

/** `only-allow` just checks which package manager was started, so it can stay in the install. */
function listOwnScripts(scripts: Record<string, string>): string[] {
  return LIFECYCLE.filter((name) => name in scripts && !/^npx (-y |--yes )?only-allow \w+$/.test(scripts[name] ?? ""));
}

function scriptsStartedBy(manager: string, { paths }: Tree): string[] {
  if (/\b(pnpm|bun)\b/.test(manager)) return ["postinstall", "prepare"];
  return manager.includes("yarn") && paths.has(".yarnrc.yml") ? ["postinstall"] : LIFECYCLE;
}
