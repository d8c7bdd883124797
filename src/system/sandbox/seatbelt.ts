import { join } from "node:path";
import { isInside, realPath } from "../paths.ts";
import { type ProcessRequest, shellQuote } from "../process.ts";
import { proxyVariables } from "./gateway.ts";
import { followAll } from "./links.ts";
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
  "/private/var/run/resolv.conf",
];
/** Links into /private. Rules match real paths, so one for a link shows nothing that lies behind it. */
const SYSTEM_LINKS = ["/etc", "/tmp", "/var"];
const SYSTEM_SECRETS = ["/Library/Keychains", "/private/etc/ssh", "/System/Volumes/Data"];
const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/dtracehelper"];
const RESOLVER = "/private/var/run/mDNSResponder";
/** Programs written in Rust, such as uv, crash without these. */
const NETWORK_SETTINGS = ["com.apple.SystemConfiguration.configd", "com.apple.SystemConfiguration.DNSConfiguration"];
/** Codex reads its managed settings from these. */
const PREFERENCES = ["com.apple.cfprefsd.agent", "com.apple.cfprefsd.daemon"];
/** The heading in sandbox-runtime's profile under which further network rules go. */
const NETWORK_HEADING = "\n; Network\n";

/**
 * Wraps a request to run under `sandbox-exec`, with a profile from sandbox-runtime. That library's SandboxManager keeps
 * one network policy for the whole process and one writable folder for all sandboxes, so this calls the stateless
 * function beneath it.
 */
export async function inSeatbelt(request: ProcessRequest, view: SandboxView): Promise<ProcessRequest> {
  const { wrapCommandWithSandboxMacOS } = await import(
    "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js"
  );
  const { network } = view;
  const gateway = typeof network === "object" ? network : undefined;
  const readable = followAll(view.readable);
  const writable = followAll(view.writable);
  const hidden = [...view.hidden.map(realPath), ...SYSTEM_SECRETS];
  const shown = [
    ...SYSTEM,
    ...SYSTEM_LINKS,
    ...[readable, writable].flatMap(({ paths, links }) => [...paths, ...links]),
  ];
  const liesInWritable = (path: string): boolean =>
    !writable.paths.includes(path) && writable.paths.some((folder) => isInside(folder, path));
  const temporary = join(request.env.HOME ?? request.cwd, "tmp");

  const wrapped = wrapCommandWithSandboxMacOS({
    binShell: "/bin/sh",
    // The library sets a TMPDIR of its own.
    command: `export TMPDIR=${shellQuote(temporary)}; exec "$@"`,
    readConfig: {
      denyOnly: ["/", ...hidden.map(toDenyPattern)],
      allowWithinDeny: shown.filter((path) => !hidden.includes(path)).flatMap(toPatterns),
    },
    writeConfig: {
      allowOnly: [...DEVICES, ...writable.paths.flatMap(toPatterns)],
      denyWithinAllow: [...readable.paths, ...hidden].filter(liesInWritable).flatMap(toPatterns),
    },
    allowGitConfig: true,
    allowPty: true,
    // Without this even for a set-up, every Unix socket would be in reach, such as Docker's and ssh-agent's.
    needsNetworkRestriction: true,
    allowUnixSockets: [...writable.paths, ...(network === "all" ? [RESOLVER] : [])],
    // macOS has no loopback per process, so checks share the machine's, and an agent gets only single ports.
    allowLocalBinding: !gateway,
    allowMachLookup: [...NETWORK_SETTINGS, ...(gateway ? PREFERENCES : [])],
    // This admits the service that checks certificates, which fetches addresses on its caller's behalf.
    enableWeakerNetworkIsolation: network === "all",
  });
  const command = wrapped.replace(NETWORK_HEADING, `${NETWORK_HEADING}${networkRules(network).join("\n")}\n`);
  return {
    ...request,
    // The command begins with `env`, which must not be looked for on a PATH that sandboxed code can add to.
    argv: ["/bin/sh", "-c", `exec /usr/bin/${command} sh "$@"`, "sh", ...request.argv],
    env: {
      // Codex finds no certificates without this, and Claude Code ignores TMPDIR.
      ...(gateway && { SSL_CERT_FILE: "/private/etc/ssl/cert.pem" }),
      ...request.env,
      CLAUDE_CODE_TMPDIR: temporary,
      ...(gateway && proxyVariables(Number(gateway.address), gateway.login)),
    },
  };
}

/** What the library has no option for: the whole IP network without Unix sockets, and a list of loopback ports. */
function networkRules(network: SandboxView["network"]): string[] {
  if (network === "loopback") return [];
  if (network === "all") return ['(allow network-outbound (remote ip "*:*"))'];
  return [
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    ...[network.address, ...network.localPorts].map(
      (port) => `(allow network-outbound (remote ip "localhost:${port}"))`,
    ),
  ];
}

/** The library reads `*?[]` in a path as a glob and has no escape, so each stands for any one character. */
function toPatterns(path: string): string[] {
  const pattern = path.replace(/[*?[\]]/g, "?");
  return pattern.includes("?") ? [pattern, `${pattern}/**`] : [path];
}

/** A denied glob spares the allowed paths inside it, and a plain path does not. So `/a/shop` becomes `/a/sho[p]`. */
function toDenyPattern(path: string): string {
  const [pattern = path] = toPatterns(path);
  return pattern.replace(/[a-z\d](?=[^a-z\d]*$)/i, "[$&]");
}
