import type { Use } from "../../../adapters/traffic/findings.ts";

const MAX_TARGETS = 50;

/** All uses of one entry point. */
export interface Usage {
  method: string;
  path: string;
  uses: number;
  failures: number;
  signedIn: boolean;
  /** How often each status was the answer. */
  statuses: Map<number, number>;
  /** What its traces write to, such as tables. */
  writes: string[];
  /** The queues and other background steps that its traces go through. */
  hops: string[];
}

export function toUsage({ method, path, status, failed, signedIn, writes = [], hops = [] }: Use): Usage {
  const statuses = new Map(status === undefined ? [] : [[status, 1]]);
  return { method, path, uses: 1, failures: Number(failed), signedIn, statuses, writes, hops };
}

export function addUsage(total: Usage, more: Usage): void {
  total.uses += more.uses;
  total.failures += more.failures;
  total.signedIn ||= more.signedIn;
  for (const [status, times] of more.statuses) total.statuses.set(status, (total.statuses.get(status) ?? 0) + times);
  for (const key of ["writes", "hops"] as const) {
    if (more[key].length > 0) total[key] = [...new Set([...total[key], ...more[key]])].slice(0, MAX_TARGETS);
  }
}

/** Whether every request was answered as bad or unknown, as a scanner's are. */
export function wasNeverServed({ statuses, uses }: Usage): boolean {
  return [400, 404, 405, 444].reduce((sum, status) => sum + (statuses.get(status) ?? 0), 0) === uses;
}

export function commonestSuccessStatus({ statuses }: Usage): number | undefined {
  return [...statuses].filter(([status]) => status >= 200 && status < 300).sort(([, a], [, b]) => b - a)[0]?.[0];
}
