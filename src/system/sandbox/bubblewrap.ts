import { mkdirSync, readlinkSync, statSync } from "node:fs";
import { packageFile } from "../package-files.ts";
import { isInside } from "../paths.ts";
import type { ProcessRequest } from "../process.ts";
import { proxyVariables } from "./gateway.ts";
import { followAll } from "./links.ts";
import { findProgram } from "./toolchains.ts";
import type { Overlay, SandboxView } from "./types.ts";

// The folders are listed one by one. With `/` mounted, even read-only, the host's Unix sockets in /run, /var and /tmp
// would be usable.
const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/etc",
  "/opt",
  "/nix/store",
  "/sys/devices/system/cpu",
  "/sys/fs/cgroup",
];
// Root can read these even with no capabilities.
const SYSTEM_SECRETS = [
  "/etc/shadow",
  "/etc/shadow-",
  "/etc/gshadow",
  "/etc/gshadow-",
  "/etc/ssh",
  "/etc/ssl/private",
  "/etc/letsencrypt",
];
const PROXY_PORT = 43_128;
/** A link to the home. Go's build cache knows a dependency by its path, so that has to be the same in every home. */
const HOME_LINK = "/hearsay-home";

type Access = "read" | "write" | "none";

/** Wraps a request to run in new user, process, network and mount namespaces. Its children die when it exits. */
export function inBubblewrap(request: ProcessRequest, view: SandboxView): ProcessRequest {
  const { network } = view;
  const gateway = typeof network === "object" ? network : undefined;
  const bridge = gateway && [
    process.execPath,
    packageFile("runtime/sandbox/bridge.mjs"),
    JSON.stringify({ socketPath: gateway.address, proxyPort: PROXY_PORT, localPorts: gateway.localPorts }),
  ];
  const readable = [...SYSTEM, ...view.readable, ...(gateway ? [String(gateway.address)] : [])];
  // /etc/resolv.conf is often a link into /run, which is hidden.
  if (network === "all") readable.push("/etc/resolv.conf");
  // Left to the shell, a relative folder on PATH would let sandboxed code supply the next bwrap.
  const bwrap = findProgram("bwrap", process.env) ?? "bwrap";

  const argv = [
    ...[bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(network === "all" ? ["--share-net"] : []),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"],
    ...["--symlink", request.env.HOME ?? "/tmp", HOME_LINK],
    ...buildMountArguments({ ...view, readable }),
    ...(view.overlays ?? []).flatMap(mountOverlay),
    // Through a shell, so that a missing program is exit 127 here as it is anywhere else.
    ...["--chdir", request.cwd, "--", ...(bridge ?? ["/bin/sh", "-c", 'exec "$@"', "sh"]), ...request.argv],
  ];
  const env = { GOPATH: `${HOME_LINK}/go`, ...request.env, TMPDIR: "/tmp", ...(gateway && proxyVariables(PROXY_PORT)) };
  return { ...request, argv, env };
}

function mountOverlay({ dir, lower }: Overlay): string[] {
  // The kernel needs a folder to work in, on the file system of the one that it writes to.
  const work = `${dir}.overlay`;
  mkdirSync(work, { recursive: true });
  return ["--overlay-src", lower, "--overlay", dir, work, dir];
}

/**
 * Mounts real paths, outer ones first, so that the rule for the innermost path wins. A rule that changes nothing is left
 * out. The links that lead to those paths are made anew, which shows nothing else of the folders that hold them.
 */
function buildMountArguments(view: SandboxView): string[] {
  const [readable, writable] = [followAll(view.readable), followAll(view.writable)];
  const rules = new Map<string, Access>([
    ...readable.paths.map((path) => [path, "read"] as const),
    ...writable.paths.map((path) => [path, "write"] as const),
    ...followAll([...view.hidden, ...SYSTEM_SECRETS]).paths.map((path) => [path, "none"] as const),
  ]);
  const applied: Array<[string, Access]> = [];
  const accessTo = (path: string): Access => applied.findLast(([outer]) => isInside(outer, path))?.[1] ?? "none";
  const args: string[] = [];
  for (const [path, access] of [...rules].sort(([a], [b]) => a.length - b.length)) {
    if (access === accessTo(path)) continue;
    applied.push([path, access]);
    if (access !== "none") args.push(access === "read" ? "--ro-bind" : "--bind", path, path);
    else args.push(...(statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path]));
  }
  for (const link of new Set([...readable.links, ...writable.links]))
    if (accessTo(link) === "none" && !/^\/(dev|proc)\//.test(link)) args.push("--symlink", readlinkSync(link), link);
  return args;
}
