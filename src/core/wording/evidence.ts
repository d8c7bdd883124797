import type { ChangedExpectation, Check, Proof, ProvenTest } from "../records/evidence.ts";
import { count } from "../text.ts";
import { reasonsAfterWaivers } from "../waivers.ts";

export const ROLES: Record<ProvenTest["role"], string> = {
  regression: "regression test",
  candidate: "not proven",
  broken: "existing test",
  old_failure: "old failure",
};

export const CAVEAT = "Red and green show that behaviour changed, not that the change is right.";

export const EXPECTATION_KINDS: Record<ChangedExpectation["kind"], string> = {
  corrected: "Corrected: the new version fails on the old source.",
  loosened: "Loosened: nothing in its place shows a bug in the old source.",
};

/** What the verdict means for this patch, in a sentence or two. */
export function summarizeProof(proof: Proof): string {
  const { verdict, claim, tests, suspicions } = proof;
  const shown = tests.filter(({ role }) => role === "regression").length;
  if (verdict !== "pass") {
    if (reasonsAfterWaivers(proof).length === 0) return "This is not a pass: an owner waived what stood in the way.";
    return verdict === "fail" ? "The patch does not do what it claims." : "The patch is neither proven nor refuted.";
  }
  if (claim === "none") return "Nothing broke, which is all that the patch claims.";
  const doubt = suspicions.length > 0 ? " Read the suspicions before you trust it." : "";
  return `${count(shown, "test")} went from failing to passing, and nothing broke.${doubt}`;
}

/** Whether the command gave no result, which a reader must not overlook. */
export function isGap({ result }: Check): boolean {
  return result !== "pass" && result !== "fail";
}

/** A check's cells in a table. A test run may exit either way in a sound proof, so `exit` is not worded as a verdict. */
export function describeCheck(check: Check): { exit: string | undefined; time: string; command: string } {
  const { result, exit_code, duration_ms, cached_at, command, cwd } = check;
  const duration = result === "not_run" ? "" : `${(duration_ms / 1000).toFixed(1)}s`;
  return {
    exit: !isGap(check) && exit_code !== null ? `exit ${exit_code}` : undefined,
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
