import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { packageFile } from "../package-files.ts";
import { isInside } from "../paths.ts";
import type { ProcessRequest } from "../process.ts";
import { proxyVariables } from "./gateway.ts";
import type { SandboxView } from "./types.ts";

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
  const links = SYSTEM.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  const readable = [...SYSTEM, ...view.readable, ...(gateway ? [String(gateway.address)] : [])];
  // /etc/resolv.conf is often a link into /run, which is hidden.
  if (network === "all" && existsSync("/etc/resolv.conf")) readable.push(realpathSync("/etc/resolv.conf"));

  const argv = [
    ...["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(network === "all" ? ["--share-net"] : []),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"],
    ...links.flatMap((path) => ["--symlink", readlinkSync(path), path]),
    ...buildMountArguments({
      ...view,
      readable: readable.filter((path) => !links.some((link) => isInside(link, path))),
    }),
    // Through a shell, so that a missing program is exit 127 here as it is anywhere else.
    ...["--chdir", request.cwd, "--", ...(bridge ?? ["/bin/sh", "-c", 'exec "$@"', "sh"]), ...request.argv],
  ];
  return { ...request, argv, env: { ...request.env, TMPDIR: "/tmp", ...(gateway && proxyVariables(PROXY_PORT)) } };
}

/** Mounts outer paths first, so that the rule for the innermost path wins. A rule that changes nothing is left out. */
function buildMountArguments({ readable, writable, hidden }: SandboxView): string[] {
  const rules = new Map<string, Access>([
    ...readable.map((path) => [path, "read"] as const),
    ...writable.map((path) => [path, "write"] as const),
    ...[...hidden, ...SYSTEM_SECRETS].map((path) => [path, "none"] as const),
  ]);
  const applied: Array<[string, Access]> = [];
  const args: string[] = [];
  for (const [path, access] of [...rules]
    .filter(([path]) => existsSync(path))
    .sort(([a], [b]) => a.length - b.length)) {
    if (access === (applied.findLast(([outer]) => isInside(outer, path))?.[1] ?? "none")) continue;
    applied.push([path, access]);
    if (access !== "none") args.push(access === "read" ? "--ro-bind" : "--bind", path, path);
    else args.push(...(statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path]));
  }
  return args;
}
