import type { Check, ProvenTest } from "../records/evidence.ts";

export const ROLES: Record<ProvenTest["role"], string> = {
  regression: "regression test",
  candidate: "not proven",
  broken: "existing test",
  old_failure: "old failure",
};

export const CAVEAT = "Red and green show that behaviour changed, not that the change is right.";

/** A check's cells in a table. A test run may exit either way in a sound proof, so `exit` is not worded as a verdict. */
export function describeCheck(check: Check): { exit: string | undefined; time: string; command: string } {
  const { result, exit_code, duration_ms, cached_at, command, cwd } = check;
  const duration = result === "not_run" ? "" : `${(duration_ms / 1000).toFixed(1)}s`;
  return {
    exit: (result === "pass" || result === "fail") && exit_code !== null ? `exit ${exit_code}` : undefined,
    time: cached_at ? "cached" : duration,
    command: cwd && command ? `cd ${cwd} && ${command}` : command,
  };
}

/** Where the checks ran, and when, if that was before this proof. */
export function describeCircumstances(checks: readonly Check[]): string[] {
  const places = checks.filter(({ result }) => result !== "not_run").map(describePlace);
  const [oldest] = checks.flatMap(({ cached_at }) => cached_at ?? []).sort();
  const cached = oldest ? [`Cached results date from ${oldest.slice(0, 16).replace("T", " ")} UTC.`] : [];
  return [...new Set(places), ...cached];
}

export function describePlace({ environment: { os, arch, node, sandbox } }: Pick<Check, "environment">): string {
  return `Ran ${sandbox === "none" ? "unconfined (no sandbox)" : `in ${sandbox}`} on ${os} ${arch}, Node ${node}.`;
}
