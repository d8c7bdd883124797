import { readFileSync, readlinkSync } from "node:fs";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { codeOf } from "../core/errors.ts";
import { digest } from "./ids.ts";

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIP(host) === 4 && host.startsWith("127."));
}

/** Two containers can have the same host name and still give the same pid to different processes. */
function processNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

function hostId(): string {
  return digest([hostname(), processNamespace()]).slice(0, 8);
}

/** Tells apart machines that were made from one image. Outside Linux it is the same for all. */
export function bootId(): string {
  try {
    return digest(readFileSync("/proc/sys/kernel/random/boot_id", "utf8")).slice(0, 8);
  } catch {
    return "";
  }
}

/** An id for this process that is unique across machines, as `<host>.<pid>`. */
export function processId(): string {
  return `${hostId()}.${process.pid}`;
}

export function isProcessId(id: string): boolean {
  return /^[0-9a-f]{8}\.\d+$/.test(id);
}

/** True only when `id` names a process of this machine that is certainly gone. */
export function hasExited(id: string): boolean {
  const [host, pid] = id.split(".");
  if (!isProcessId(id) || host !== hostId()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
