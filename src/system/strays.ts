import { readdirSync, readFileSync } from "node:fs";

/** Every process that Hearsay starts hands this variable down, so that one which leaves its group can be found. */
export const JOB_VARIABLE = "HEARSAY_JOB";

const MOST_SWEEPS = 10;

/** Kills a job's daemons, where /proc shows them. One that also clears its environment takes a sandbox to catch. */
export function killStrays(job: string): void {
  if (process.platform !== "linux") return;
  const mark = `${JOB_VARIABLE}=${job}\0`;
  // A stray may fork while the list is being read.
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const killed = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && killIfMarked(Number(name), mark));
    if (killed.length === 0) return;
  }
}

function killIfMarked(pid: number, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark) && process.kill(pid, "SIGKILL");
  } catch {
    // It has exited, or is another user's.
    return false;
  }
}
