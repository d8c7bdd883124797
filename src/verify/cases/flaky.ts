import type { Case } from "../../core/cases/case.ts";
import { digest } from "../../system/ids.ts";
import type { LedgerEntry } from "./evidence.ts";
import type { LoadedCase } from "./load.ts";

/** Of the definition alone, wherever it was read from. Editing or admitting a case again starts a clean record. */
export function caseDigest(loaded: Case & Partial<LoadedCase>): string {
  const { file: _file, source: _source, ...definition } = loaded;
  return digest(definition);
}

/**
 * The digests of the cases that have given two verdicts on one revision. `blocked` says nothing about a case, and
 * evidence that was missing in one run and is there in a later one has been restored.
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
