import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { isInside } from "../paths.ts";

/** Where version managers and user-level installs keep programs. None of them holds a login. */
const TOOL_FOLDERS_IN_HOME = [
  ".asdf",
  ".bun",
  ".cache/node/corepack",
  ".cargo/bin",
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
  "JAVA_HOME",
  "GOROOT",
  "MAVEN_HOME",
  "GRADLE_HOME",
  "VIRTUAL_ENV",
  "CONDA_PREFIX",
  "RUSTUP_HOME",
  "PYENV_ROOT",
];
const CERTIFICATE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];
/** The folders beside `bin` that its programs need. Their parent stays hidden, because ~/.cargo also holds a token. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "conda-meta", "pyvenv.cfg"];

export function toolchainVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const roots = Object.entries(ROOT_VARIABLES).map(
    ([name, folder]) => [name, env[name] ?? join(homedir(), folder)] as const,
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
 * The paths that a command must be able to read: the programs on its PATH, and the paths in its arguments. Paths in
 * `writable` are skipped. They are visible already, and sandboxed code could have made them links to anywhere.
 */
export function toolchainPaths(argv: readonly string[], env: NodeJS.ProcessEnv, writable: readonly string[]): string[] {
  const isOutside = (path: string): boolean => !writable.some((folder) => isInside(folder, path));
  const folders = searchPath(env).filter(isOutside);
  const words = argv.flatMap((argument) => argument.split(/[\s"';&|<>()=:,]+/)).filter(Boolean);
  const programs = words.flatMap((word) => findProgram(word, env) ?? []);
  const named = [process.execPath, ...programs, ...[...argv, ...words].filter((word) => isAbsolute(word))].filter(
    (path) => isOutside(path) && existsSync(path),
  );
  return [
    ...TOOL_FOLDERS_IN_HOME.map((folder) => join(homedir(), folder)),
    ...[...INSTALL_VARIABLES, ...CERTIFICATE_VARIABLES].flatMap((name) => env[name] ?? []),
    ...[...folders, ...named, ...named.map((path) => realpathSync(path))].flatMap(listInstallPaths),
  ].filter((path) => isAbsolute(path) && isOutside(path) && !isTooWide(path));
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
    [homedir(), tmpdir(), "/var/tmp"].some((wide) => `${wide}/`.startsWith(folder)) ||
    /^\/(dev|proc|sys|run|var\/run)\//.test(folder)
  );
}
