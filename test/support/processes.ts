import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

/** The command line of every living process, by pid. A slim Linux has no `ps`, and macOS has no /proc. */
export function livingProcesses() {
  if (!existsSync("/proc/self")) {
    const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).trim().split("\n");
    return new Map(
      lines.filter((line) => !line.includes("<defunct>")).map((line) => [Number.parseInt(line, 10), line]),
    );
  }
  const commandLine = (pid: number) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return new Map(pids.map((pid) => [pid, commandLine(pid)] as const).filter(([, line]) => line !== ""));
}

export const isRunning = (pid: number) => livingProcesses().has(pid);
export const isAnyRunning = (mark: string) => [...livingProcesses().values()].some((line) => line.includes(mark));
