import type { Case } from "../../core/cases/case.ts";
import { digest } from "../../system/ids.ts";
import type { LedgerEntry } from "./evidence.ts";
import type { LoadedCase } from "./load.ts";

/** Of the definition alone, wherever it was read from. Editing or admitting a case again starts a clean record. */
export function caseDigest(loaded: Case & Partial<LoadedCase>): string {
  const { file: _file, source: _source, ...definition } = loaded;
  return digest(definition);
}

/** The digests of the cases that have given two verdicts on one revision. `blocked` says nothing about a case. */
export function flakyCases(ledger: readonly LedgerEntry[]): Set<string> {
  const firstVerdicts = new Map<string, string>();
  const flaky = new Set<string>();
  for (const { digest, revision, verdict } of ledger) {
    if (verdict === "blocked") continue;
    const key = `${digest} ${revision}`;
    if ((firstVerdicts.get(key) ?? verdict) !== verdict) flaky.add(digest);
    firstVerdicts.set(key, verdict);
  }
  return flaky;
}
