import { readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../core/errors.ts";
import { digest } from "./ids.ts";

/** Containers can share a host name and still number their processes apart. */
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

/** Names this process among all machines, as `<host>.<pid>`. */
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
