import { constants, existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { userCacheDir } from "../cache.ts";
import { untrustedEnvironment } from "../environment.ts";
import { copyInto, isPlainFolder } from "../folders.ts";
import { packageFile } from "../package-files.ts";
import { type ProcessRequest, runProcess } from "../process.ts";

/** Settings that say where packages come from, which a set-up needs. The same files often hold tokens too. */
const REGISTRY_SETTINGS = [
  ".npmrc",
  ".config/pip/pip.conf",
  ".pip/pip.conf",
  ".config/uv/uv.toml",
  ".cargo/config.toml",
  ".config/go/env",
  ".m2/settings.xml",
];
/** Without these, asdf's shims do not know which version to start. */
const VERSION_SETTINGS = [".tool-versions", ".asdfrc"];
const MISE_SETTINGS = ".config/mise/config.toml";
const Version = z.union([z.string(), z.object({ version: z.string() })]);
const MiseVersions = z.object({
  tools: z
    .record(
      z.string(),
      z
        .union([Version, z.array(Version)])
        .optional()
        .catch(undefined),
    )
    .optional(),
  settings: z.object({ idiomatic_version_file_enable_tools: z.array(z.string()).optional() }).optional(),
});
const CREDENTIAL_LINE = /auth|token|passw|passphrase|secret|key\b/i;
// Only the login is removed from a URL. If the whole line went, pip would ask the public index for private packages.
const URL_LOGIN = /(?<=:\/\/)[^/\s]*@/g;
// pip and Cargo take a proxy's address without a scheme.
const PROXY_LOGIN = /(proxy[ \t]*[=:][ \t]*["']?)[^/\s]*@/gi;
const MAVEN_LOGINS = /<(servers|proxies|properties)>[\s\S]*?<\/\1>/g;

/** Variables that would send a tool to a folder that the sandbox does not show. */
const FOLDER_VARIABLES =
  /^(XDG_\w+_(HOME|DIR)|CARGO_HOME|GOPATH|GOCACHE|GOMODCACHE|GRADLE_USER_HOME|MISE_((CACHE|CONFIG|STATE)_DIR|GLOBAL_CONFIG_FILE|TRUSTED_CONFIG_PATHS)|PIP_CACHE_DIR|npm_config_(cache|userconfig)|DBUS_\w+|DISPLAY)$/i;

/** Where tools keep what they download. Their settings, and anything else that a set-up may write, are left out. */
const PACKAGE_CACHES = [
  ...[
    ...["node/corepack", "pnpm", "yarn", "node-gyp", "ms-playwright", "puppeteer", "Cypress", "electron"],
    ...["pip", "uv", "pypoetry/artifacts", "pypoetry/cache", "go-build", "composer"],
  ].flatMap((name) => [`.cache/${name}`, `Library/Caches/${name}`]),
  ...[".npm/_cacache", ".local/share/pnpm/store", "Library/pnpm/store", ".yarn/berry/cache", ".bun/install/cache"],
  ...["go/pkg", ".cargo/registry", ".cargo/git", ".nuget/packages"],
  ...[".m2/repository", ".m2/wrapper", ".gradle/caches", ".gradle/wrapper", ".gradle/jdks"],
];

const BUILD_CACHE = process.platform === "darwin" ? "Library/Caches/go-build" : ".cache/go-build";
const TIME_LIMIT_MS = 300_000;

/** Creates the home folder for sandboxed code, with the user's registry and version settings but no credentials. */
export async function createSandboxHome(home: string): Promise<void> {
  await mkdir(join(home, "tmp"), { recursive: true });
  for (const name of [...REGISTRY_SETTINGS, ...VERSION_SETTINGS]) {
    const text = await readFile(join(homedir(), name), "utf8").catch(() => undefined);
    if (text === undefined) continue;
    const lines = text.replace(MAVEN_LOGINS, "").replace(URL_LOGIN, "").replace(PROXY_LOGIN, "$1").split("\n");
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), lines.filter((line) => !CREDENTIAL_LINE.test(line)).join("\n"));
  }
  await mkdir(dirname(join(home, MISE_SETTINGS)), { recursive: true });
  await writeFile(join(home, MISE_SETTINGS), await miseSettings());
}

/** Copies the package caches of the home `from`, and nothing else, into a home in which nothing has run. */
export async function copyPackageCaches(from: string, home: string): Promise<void> {
  await mkdir(home, { recursive: true });
  for (const cache of PACKAGE_CACHES)
    if (isPlainFolder(join(from, cache))) await copyInto(join(from, cache), join(home, cache));
}

/**
 * mise refuses a checkout that it has not been told to trust, and with no default version its shims quietly start the
 * system's program. The rest of the user's file is left behind, since `[env]` often holds secrets.
 */
async function miseSettings(): Promise<string> {
  const trust = { trusted_config_paths: ["/"] };
  const { MISE_GLOBAL_CONFIG_FILE, MISE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  const folder = MISE_CONFIG_DIR || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "mise");
  const { parse, stringify } = await import("smol-toml");
  const own = await readFile(MISE_GLOBAL_CONFIG_FILE || join(folder, "config.toml"), "utf8")
    .then((text) => MiseVersions.parse(parse(text)))
    .catch(() => undefined);
  return stringify({ ...own, settings: { ...own?.settings, ...trust } });
}

export function withSandboxHome(env: NodeJS.ProcessEnv, home: string): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name, value]) => !FOLDER_VARIABLES.test(name) || value !== process.env[name],
  );
  // Java asks the user database for its home, not the environment.
  const MAVEN_OPTS = `${env.MAVEN_OPTS ?? ""} -Duser.home=${home}`.trim();
  return { ...Object.fromEntries(kept), HOME: home, MAVEN_OPTS, GRADLE_USER_HOME: join(home, ".gradle") };
}

/**
 * Saves a Go project from compiling the standard library again in each new home. The home gets a copy of a build cache
 * in which only Hearsay's own empty package was built, so it holds nothing of the user's and nothing from sandboxed
 * code.
 */
export async function warmGoCache(home: string, { cwd, signal }: ProcessRequest): Promise<void> {
  if (!["go.mod", "go.work"].some((name) => existsSync(join(cwd, name)))) return;
  const GOCACHE = userCacheDir("go-build");
  const { exitCode } = await runProcess({
    argv: ["go", "test", "."],
    cwd: packageFile("runtime", "go", "seed"),
    env: { ...untrustedEnvironment(), GOCACHE, GOWORK: "off" },
    timeoutMs: TIME_LIMIT_MS,
    signal,
  });
  if (exitCode !== 0) return;
  // A cache that is cold, or copied in part, only costs time.
  await cp(GOCACHE, join(home, BUILD_CACHE), { recursive: true, mode: constants.COPYFILE_FICLONE }).catch(() => {});
}
