import { join } from "node:path";
import { isInside, realPath } from "../paths.ts";
import type { ProcessRequest } from "../process.ts";
import { proxyVariables } from "./gateway.ts";
import type { SandboxView } from "./types.ts";

const SYSTEM = [
  "/System",
  "/Library",
  "/Applications",
  "/usr",
  "/bin",
  "/sbin",
  "/opt",
  "/nix/store",
  "/dev",
  "/private/etc",
  "/private/var/db",
  "/private/var/select",
];
const SYSTEM_SECRETS = ["/Library/Keychains", "/private/etc/ssh", "/System/Volumes/Data"];
// Enough to look up users, write logs and check certificates. The keychain and launchd stay out of reach.
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.logd",
  "com.apple.system.logger",
  "com.apple.system.notification_center",
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.SystemConfiguration.configd",
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.trustd.agent",
];

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

export function inSeatbelt(request: ProcessRequest, view: SandboxView): ProcessRequest {
  const proxy = typeof view.network === "object" && proxyVariables(Number(view.network.address), view.network.login);
  return {
    ...request,
    argv: ["/usr/bin/sandbox-exec", "-p", seatbeltProfile(view), "/bin/sh", "-c", 'exec "$@"', "sh", ...request.argv],
    env: { ...request.env, TMPDIR: join(request.env.HOME ?? request.cwd, "tmp"), ...proxy },
  };
}

/** Everything is denied but what is listed. Of two rules for a file the later wins, so inner paths come last. */
export function seatbeltProfile({ readable, writable, hidden, network }: SandboxView): string {
  const liesInWritable = (path: string): boolean =>
    !writable.includes(path) && writable.some((folder) => isInside(folder, path));
  const files = [
    ...[...SYSTEM, ...readable].map((path) => ["allow file-read*", realPath(path)] as const),
    ...writable.map((path) => ["allow file-read* file-write*", realPath(path)] as const),
    ...[...readable, ...hidden].filter(liesInWritable).map((path) => ["deny file-write*", realPath(path)] as const),
    ...[...hidden, ...SYSTEM_SECRETS].map((path) => ["deny file-read-data", realPath(path)] as const),
  ].sort(([, a], [, b]) => a.length - b.length);
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty file-read-metadata)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow mach-lookup ${SERVICES.map((name) => `(global-name ${quoted(name)})`).join(" ")})`,
    '(allow file-read-data (literal "/"))',
    '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/dtracehelper") (subpath "/dev/fd"))',
    ...files.map(
      ([rule, path]) => `(${rule.replace("file-read*", "file-read* file-read-data")} (subpath ${quoted(path)}))`,
    ),
    ...writable.map((path) => `(allow network* (subpath ${quoted(realPath(path))}))`),
    ...networkRules(network),
  ].join("\n");
}

function networkRules(network: SandboxView["network"]): string[] {
  const listens = '(allow network-bind network-inbound (local ip "localhost:*"))';
  if (network === "all")
    return [
      listens,
      "(allow system-socket)",
      '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))',
    ];
  // macOS has no loopback per process, so checks share the machine's.
  const ports = network === "loopback" ? ["*"] : [network.address, ...network.localPorts];
  return [listens, ...ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`)];
}
