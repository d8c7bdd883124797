import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { blocked, codeOf, messageOf } from "../../core/errors.ts";
import type { ProcessResult } from "../../core/ports/program.ts";
import { lastLines } from "../../core/text.ts";
import { proofCacheDir } from "../cache.ts";
import { namedCredentials } from "../environment.ts";
import { packageFile } from "../package-files.ts";
import { realPath } from "../paths.ts";
import { type ProcessRequest, runProcess } from "../process.ts";
import { withScratch } from "../scratch.ts";
import { DATA_FOLDER, type Settings } from "../settings.ts";
import { inBubblewrap } from "./bubblewrap.ts";
import { openGateway } from "./gateway.ts";
import { createSandboxHome, warmGoCache, withSandboxHome } from "./home.ts";
import { inSeatbelt } from "./seatbelt.ts";
import { toolchainPaths, toolchainVariables } from "./toolchains.ts";
import type { Confinement, Sandbox, SandboxView } from "./types.ts";

export type { Confinement, Profile, Sandbox } from "./types.ts";

const UNCONFINED: Sandbox = { name: "none", run: (request) => runProcess(request) };

const BACKENDS = {
  linux: {
    name: "bubblewrap",
    program: "bwrap",
    wrap: inBubblewrap,
    install: "Install bubblewrap: `apt install bubblewrap` or `dnf install bubblewrap`.",
    mend: [
      "It needs user namespaces.",
      "On Ubuntu 24.04, run as root: `apt install apparmor-profiles && install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`.",
      "In Docker, pass `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
    ].join(" "),
  },
  darwin: {
    name: "seatbelt",
    program: "sandbox-exec",
    wrap: inSeatbelt,
    install: "macOS ships it in /usr/bin.",
    mend: "It cannot start inside another sandbox.",
  },
} as const;
type Backend = (typeof BACKENDS)[keyof typeof BACKENDS];

/** The sandbox that the config asks for, if this machine can really start one. */
export async function findSandbox(settings: Settings): Promise<Sandbox> {
  const sandbox = await chooseSandbox(settings);
  return {
    ...sandbox,
    run(request, confinement) {
      const withheld = namedCredentials(settings.config, confinement.profile !== "agent");
      const env = Object.fromEntries(Object.entries(request.env).filter(([name]) => !withheld.includes(name)));
      return sandbox.run({ ...request, env }, confinement);
    },
  };
}

async function chooseSandbox(settings: Settings): Promise<Sandbox> {
  if (settings.config.sandbox === "none") return UNCONFINED;
  const backend =
    process.platform === "linux" || process.platform === "darwin" ? BACKENDS[process.platform] : undefined;
  if (!backend)
    return { ...UNCONFINED, missing: `Hearsay has no sandbox for ${process.platform}. Use Linux or macOS.` };
  const missing = await findStartupFault(backend);
  if (missing) return { ...UNCONFINED, missing };
  return { name: backend.name, run: (request, confinement) => runConfined(backend, settings, request, confinement) };
}

/** Call before running code that no person has read. With no sandbox it throws, unless `sandbox: none` is set. */
export function requireSandbox({ missing }: Sandbox): void {
  if (missing)
    throw blocked(
      "no_sandbox",
      "There is no sandbox here, so code from an agent or a patch is not run.",
      `${missing} Or an owner can set \`sandbox: none\`.`,
    );
}

export function lazySandbox(settings: Settings): () => Promise<Sandbox> {
  let found: Promise<Sandbox> | undefined;
  return () => {
    found ??= findSandbox(settings);
    return found;
  };
}

async function findStartupFault({ program, wrap, install, mend }: Backend): Promise<string | undefined> {
  const view: SandboxView = { readable: [], writable: [], hidden: [], network: "loopback" };
  try {
    const [first = "", ...args] = (await wrap({ argv: ["/bin/sh", "-c", ":"], cwd: "/", env: {} }, view)).argv;
    await promisify(execFile)(first, args, { cwd: "/" });
    return undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return `${program} is not installed. ${install}`;
    return `${program} cannot start a sandbox (${lastLines(messageOf(error), 1)}). ${mend}`;
  }
}

async function runConfined(
  backend: Backend,
  settings: Settings,
  request: ProcessRequest,
  confinement: Confinement,
): Promise<ProcessResult> {
  const { root, config } = settings;
  const { home } = confinement;
  // The home is filled only once. After that, sandboxed code may have put links to anywhere in it.
  if (!existsSync(home)) {
    await createSandboxHome(home);
    await warmGoCache(home, request);
  }
  const env = { ...withSandboxHome(request.env, home), ...toolchainVariables(request.env) };
  const resolveConfigured = (paths: string[]): string[] =>
    paths.map((path) => resolve(root, path.replace(/^~(?=\/|$)/, homedir())));
  const writable = [home, ...confinement.writable, ...resolveConfigured(config.sandbox_paths.write)];
  const worksInRoot = confinement.writable.some((path) => realPath(path) === realPath(root));
  // The user's checkout holds the store, and often a .env or a token in .git/config.
  const privatePaths = [...(worksInRoot ? [] : [root]), join(root, DATA_FOLDER), proofCacheDir()];
  const files = {
    readable: [
      packageFile("runtime"),
      ...toolchainPaths(request.argv, env, writable),
      ...confinement.readable,
      ...resolveConfigured(config.sandbox_paths.read),
    ],
    writable,
    hidden: privatePaths,
    overlays: confinement.overlays,
  };
  const run = async (network: SandboxView["network"]): Promise<ProcessResult> =>
    runProcess(await backend.wrap({ ...request, env }, { ...files, network }));
  if (confinement.profile !== "agent") return run(confinement.profile === "setup" ? "all" : "loopback");

  return withScratch(async (scratch) => {
    const gateway = await openGateway(
      confinement.hosts,
      backend.name === "bubblewrap" ? join(scratch, "gate") : undefined,
    );
    const result = await run(gateway).finally(gateway.close);
    return { ...result, log: result.log + [...gateway.notes].join("") };
  });
}
