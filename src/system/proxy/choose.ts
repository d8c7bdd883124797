import { BlockList, isIP } from "node:net";
import { blocked } from "../../core/errors.ts";

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/**
 * The proxy for an address, from HTTPS_PROXY or HTTP_PROXY, or undefined if it is reached directly. The variables are
 * read as curl reads them, and so as git does. proxy-from-env and undici take neither subdomains nor address ranges
 * from NO_PROXY.
 */
export function chooseProxy(url: URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || "").trim();
  const isSecure = url.protocol === "https:" || url.protocol === "wss:";
  const variable = isSecure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const value = read(variable);
  if (!value) return undefined;

  const host = url.hostname.replace(/^\[|\]$|\.$/g, "");
  const port = url.port || (isSecure ? "443" : "80");
  const direct = [...LOOPBACK, ...(read("NO_PROXY").match(/[^\s,]+/g) ?? [])];
  if (direct.some((entry) => covers(entry.toLowerCase(), host, port))) return undefined;

  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address) && !/%(?![\da-f]{2})/i.test(address)) return new URL(address);
  // The value is not quoted, since it may hold a password.
  throw blocked(
    "proxy_failed",
    `${variable} is not the address of an HTTP proxy, such as http://proxy.example.com:3128.`,
    `Correct it, percent-encoding any password, or add ${host} to NO_PROXY.`,
  );
}

/** An entry is `*`, a domain with all that is under it, an IP address or a range. `:port` limits it to that port. */
function covers(entry: string, host: string, port: string): boolean {
  const [, name = entry, onlyPort = port] =
    entry.match(/^\[(.*)\](?::(\d+))?$/) ?? entry.match(/^([^:]*):(\d+)$/) ?? [];
  if (onlyPort !== port) return false;
  if (name === "*") return true;
  if (isIP(host)) return isInRange(name, host);
  return `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
}

function isInRange(range: string, ip: string): boolean {
  const [, start = "", bits] = range.match(/^([^/]*)(?:\/(\d+))?$/) ?? [];
  const width = isIP(start) === 4 ? 32 : 128;
  if (!isIP(start) || Number(bits) > width) return false;
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");
  const list = new BlockList();
  list.addSubnet(start, Number(bits ?? width), family(start));
  return list.check(ip, family(ip));
}
