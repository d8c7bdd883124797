import { shellQuote } from "../../../system/process.ts";
import { readManifest } from "../npm.ts";
import type { Tree } from "../runner.ts";
import { detectManager, type PackageManager } from "./manager.ts";
import { listMembers, type Member } from "./workspace.ts";

const INSTALL_SCRIPTS = ["install", "postinstall", "prepublish", "prepare"];
/** Hosts that serve the public registry's packages under the same paths. Both JavaScript and `sed -E` read it. */
const PUBLIC_REGISTRY = String.raw`https?://registry\.(npmjs\.org|yarnpkg\.com|npmmirror\.com|npm\.taobao\.org)`;
/** For `sed -E`. Taobao's mirror had `name/download/name-1.0.0.tgz?cache=0` for `name/-/name-1.0.0.tgz`. */
const TAOBAO_PATHS = String.raw`/registry\.npm\.taobao\.org/s,/download/(@[^/]+/)?([^/?]+\.tgz)(\?[^#"]*)?,/-/\2,`;
const DAY_MS = 86_400_000;

/** Gives the command with which to try again where a dependency's install script fails, as most downloads can. */
type WithoutScripts = (install: string) => string;

/**
 * The command that installs the packages of the project at the tree's root, from the user's registry. It tries the
 * strictest way first, and leaves the lockfile as it is.
 */
export async function detectInstall(tree: Tree): Promise<string | undefined> {
  const manager = await detectManager(tree);
  const manifest = await readManifest(tree);
  const members = await listMembers(tree);
  const needsPackages = members.length > 0 || Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })[0];
  if (!manager.lockfile && !needsPackages) return undefined;

  const ownScripts = [...members, { folder: ".", manifest }].flatMap((member) => listInstallScripts(member, manager));
  const withoutScripts: WithoutScripts = (install) => {
    if (manager.isBerry) return `YARN_ENABLE_SCRIPTS=false ${install}`;
    const command = `${install} --ignore-scripts`;
    return ownScripts.length > 0 ? `(${[command, ...ownScripts].join(" && ")})` : command;
  };
  if (manager.name === "npm") return (await listNpmAttempts(tree, manager, withoutScripts)).join(" || ");
  const install = `${manager.name} install ${lockfileFlags(manager)}`;
  const attempts = `${install} || ${withoutScripts(install)}`;
  return manager.name === "yarn" ? yarnFromUsersRegistry(tree, manager, attempts) : attempts;
}

/** Whether a script does nothing but set git hooks or download browsers, so that it may fail. */
export function isDispensable(script = ""): boolean {
  return /^(npx )?(husky|simple-git-hooks|lefthook|(playwright|cypress) install)\b[^;&|]*$/.test(script);
}

/** The project's own scripts always run, so a patch that breaks one still fails the set-up. */
function listInstallScripts({ folder, manifest: { scripts } }: Member, { runsScripts }: PackageManager): string[] {
  const needed = INSTALL_SCRIPTS.filter((name) => scripts[name] && !isDispensable(scripts[name]));
  const commands = needed.map((name) => `${runsScripts} run --if-present ${name}`);
  return commands.map((command) => (folder === "." ? command : `(cd ${shellQuote(`./${folder}`)} && ${command})`));
}

/** `--force` accepts peer dependencies that conflict, and `install` a lockfile that is out of step. */
async function listNpmAttempts(
  tree: Tree,
  { lockfile }: PackageManager,
  withoutScripts: WithoutScripts,
): Promise<string[]> {
  if (lockfile) {
    const flags = npmFlagsFor((await tree.read(lockfile)) ?? "");
    const lenient = `npm install --no-save --force${flags}`;
    return [`npm ci${flags}`, lenient, withoutScripts(lenient)];
  }
  // An old commit gets the versions of its own day. The last attempts are for a patch that needs a newer one.
  const committed = await tree.committedAt?.();
  const before = committed ? ` --before=${new Date(committed.getTime() + DAY_MS).toISOString().slice(0, 10)}` : "";
  const install = "npm install --no-package-lock";
  const dated = `${install} --force${before}`;
  return [...new Set([dated, withoutScripts(dated), `${install} --force`, `${install} --legacy-peer-deps`])];
}

function npmFlagsFor(lock: string): string {
  // npm 6, which wrote version 1, installed no peer dependencies.
  const peers = /"lockfileVersion": ?1\b/.test(lock) ? " --legacy-peer-deps" : "";
  // By itself npm redirects only its own registry's URLs to the user's.
  const origins = [...new Set(lock.match(/(?<="resolved": ?")https?:\/\/[^/"]+/g))];
  const arePublic = origins.every((origin) => new RegExp(`^${PUBLIC_REGISTRY}$`).test(origin));
  const namesMirror = arePublic && origins.some((origin) => !origin.endsWith(".npmjs.org"));
  return peers + (namesMirror ? " --replace-registry-host=always" : "");
}

function lockfileFlags({ name, isBerry, lockfile }: PackageManager): string {
  if (isBerry) return lockfile ? "--immutable" : "--no-immutable";
  if (name === "yarn") return "--pure-lockfile --ignore-engines";
  if (name === "bun") return "--no-save";
  return lockfile ? "--frozen-lockfile" : "--no-lockfile";
}

/** Yarn 1 follows the URLs in its lockfile, and later versions do not read npm's settings. */
async function yarnFromUsersRegistry(tree: Tree, manager: PackageManager, install: string): Promise<string> {
  if (manager.isBerry) {
    const namesRegistry = /^npmRegistryServer:/m.test((await tree.read(".yarnrc.yml")) ?? "");
    const registry = namesRegistry ? "" : ' YARN_NPM_REGISTRY_SERVER="$(npm config get registry)"';
    // Plug'n'Play loads packages from the cache, so that has to be in the checkout.
    return `export YARN_ENABLE_GLOBAL_CACHE=false${registry}; ${install}`;
  }
  if (!manager.lockfile) return install;
  const toUsers = `"s#${PUBLIC_REGISTRY}#$(npm config get registry | sed 's#/$##')#"`;
  const hasTaobao = (await tree.read("yarn.lock"))?.includes("registry.npm.taobao.org");
  const redirect = `sed -i.orig -E ${hasTaobao ? `-e ${shellQuote(TAOBAO_PATHS)} -e ` : ""}${toUsers} yarn.lock`;
  return `${redirect} && (${install}) && mv yarn.lock.orig yarn.lock`;
}
