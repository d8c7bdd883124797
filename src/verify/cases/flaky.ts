import type { Case } from "../../core/cases/case.ts";
import { digest } from "../../system/ids.ts";
import type { LedgerEntry } from "./evidence.ts";
import type { LoadedCase } from "./load.ts";

/**
 * A digest of a case's definition, whichever file or commit it came from. An edited case gets a new digest, and so
 * starts with a clean record.
 */
export function caseDigest(loaded: Case & Partial<LoadedCase>): string {
  const { file: _file, source: _source, ...definition } = loaded;
  return digest(definition);
}

/**
 * The digests of the cases that have given two different verdicts on one revision. `blocked` runs are ignored. So is a
 * change from `unobserved` in a later run, which means that the missing evidence was restored.
 */
export function flakyCases(ledger: readonly LedgerEntry[]): Set<string> {
  const latest = new Map<string, LedgerEntry>();
  const flaky = new Set<string>();
  for (const entry of ledger.filter(({ verdict }) => verdict !== "blocked")) {
    const key = `${entry.digest} ${entry.revision}`;
    const earlier = latest.get(key) ?? entry;
    const isRestored = earlier.verdict === "unobserved" && earlier.run_id !== entry.run_id;
    if (earlier.verdict !== entry.verdict && !isRestored) flaky.add(entry.digest);
    latest.set(key, entry);
  }
  return flaky;
}
