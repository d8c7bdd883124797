import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { isInside, realPath } from "../paths.ts";
import { followLinks } from "./links.ts";

/** Where version managers and user-level installs keep programs. None of them holds a login. */
const TOOL_FOLDERS_IN_HOME = [
  ".asdf",
  ".bun",
  ".cache/node/corepack",
  ".cargo/bin",
  ".codex/packages",
  ".deno/bin",
  ".fnm",
  ".local/bin",
  ".local/lib",
  ".local/share/fnm",
  ".local/share/mise",
  ".local/share/pipx",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".nvm",
  ".pyenv",
  ".rbenv",
  ".rustup",
  ".sdkman/candidates",
  ".volta",
];

/** The sandbox has a home of its own, so these tools have to be told where they really are. */
const ROOT_VARIABLES = {
  ASDF_DATA_DIR: ".asdf",
  COREPACK_HOME: ".cache/node/corepack",
  MISE_DATA_DIR: ".local/share/mise",
  PYENV_ROOT: ".pyenv",
  PYTHONUSERBASE: ".local",
  RBENV_ROOT: ".rbenv",
  RUSTUP_HOME: ".rustup",
  VOLTA_HOME: ".volta",
};
const INSTALL_VARIABLES = [
  "ASDF_DIR",
  "NVM_DIR",
  "FNM_DIR",
  "JAVA_HOME",
  "GOROOT",
  "MAVEN_HOME",
  "GRADLE_HOME",
  "VIRTUAL_ENV",
  "CONDA_PREFIX",
];
const CERTIFICATE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];
/** The folders beside `bin` that its programs need. Their parent stays hidden, because ~/.cargo also holds a token. */
const BESIDE_BIN = [
  "lib",
  "lib64",
  "libexec",
  "include",
  "conda-meta",
  "pyvenv.cfg",
  "codex-package.json",
  "codex-path",
  "codex-resources",
];
/** These hold thousands of links, which lead to places that are shown already. */
const NOT_SEARCHED = /^\/(s?bin|usr\/s?bin|opt|nix\/store)(\/|$)|\/node_modules\//;

export function toolchainVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { XDG_DATA_HOME } = env;
  const moved: NodeJS.ProcessEnv = { MISE_DATA_DIR: XDG_DATA_HOME && join(XDG_DATA_HOME, "mise"), ...env };
  const roots = Object.entries(ROOT_VARIABLES).map(
    ([name, folder]) => [name, moved[name] || join(homedir(), folder)] as const,
  );
  return Object.fromEntries(roots.filter(([, path]) => existsSync(path)));
}

function searchPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
}

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  if (name.includes("/") || name.startsWith(".")) return undefined;
  return searchPath(env)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/**
 * The paths that a command must be able to read: the programs on its PATH, and the paths in its arguments. Paths that
 * lead through `writable` are skipped. It is visible already, and sandboxed code could have put links to anywhere in it.
 */
export function toolchainPaths(argv: readonly string[], env: NodeJS.ProcessEnv, writable: readonly string[]): string[] {
  const writableFolders = writable.map(realPath);
  const mayShow = (path: string): boolean => {
    const route = isAbsolute(path) ? followLinks(path) : undefined;
    if (!route || isTooWide(route.real)) return false;
    return ![route.real, ...route.links].some((step) => writableFolders.some((folder) => isInside(folder, step)));
  };
  const folders = searchPath(env).filter(mayShow);
  const words = argv.flatMap((argument) => argument.split(/[\s"';&|<>()=:,]+/)).filter(Boolean);
  const programs = [...words.flatMap((word) => findProgram(word, env) ?? []), ...folders.flatMap(listLinkedPrograms)];
  const named = [...new Set([...folders, process.execPath, ...programs, ...argv, ...words])].filter(mayShow);
  // PYTHONUSERBASE is all of ~/.local, where logins are kept too.
  const { PYTHONUSERBASE: _, ...roots } = toolchainVariables(env);
  const wanted = [
    ...TOOL_FOLDERS_IN_HOME.map((folder) => join(homedir(), folder)),
    ...Object.values(roots).flatMap((path) => path ?? []),
    ...[...INSTALL_VARIABLES, ...CERTIFICATE_VARIABLES].flatMap((name) => env[name] ?? []),
    ...named,
    ...[...named, ...named.map(realPath)].flatMap(listInstallPaths),
  ];
  return [...new Set(wanted)].filter(mayShow);
}

/**
 * The programs in a folder on PATH that are links. A script may start one that the command line never names. One that
 * leads into a checkout is left out, since showing it would show the source of the user's other work.
 */
function listLinkedPrograms(folder: string): string[] {
  if (NOT_SEARCHED.test(realPath(folder))) return [];
  const isProgram = (path: string): boolean => {
    const stats = followLinks(path) && statSync(path);
    return !!stats?.isFile() && (stats.mode & 0o111) !== 0;
  };
  try {
    const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
    return links
      .map(({ name }) => join(folder, name))
      .filter((path) => isProgram(path) && !isInCheckout(realPath(path)));
  } catch {
    // PATH may name a folder that cannot be listed.
    return [];
  }
}

/** Some people keep their whole home folder in git, so that one does not count. */
function isInCheckout(path: string): boolean {
  const folder = dirname(path);
  return !isTooWide(folder) && (existsSync(join(folder, ".git")) || isInCheckout(folder));
}

function listInstallPaths(path: string): string[] {
  const modules = path.match(/^.*?\/node_modules(?=\/|$)/)?.[0];
  if (modules) return [modules];
  const bin = [path, dirname(path)].find((folder) => basename(folder) === "bin");
  return bin ? [bin, ...BESIDE_BIN.map((name) => join(dirname(bin), name))] : [path];
}

/** A command that mentions `/`, `/tmp` or the home folder must not make all of it readable. */
function isTooWide(path: string): boolean {
  const folder = `${path.replace(/\/+$/, "")}/`;
  return (
    [homedir(), tmpdir(), "/tmp", "/var/tmp"].some((wide) => `${realPath(wide)}/`.startsWith(folder)) ||
    /^\/(dev|proc|sys|run|(private\/)?var\/run)\//.test(folder)
  );
}
