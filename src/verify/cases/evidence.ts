import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Case } from "../../core/cases/case.ts";
import { PlanRun } from "../../core/cases/plan.ts";
import { blocked, messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { VerdictSchema } from "../../core/records/common.ts";
import { digest } from "../../system/ids.ts";
import { createDataFolder, DATA_FOLDER } from "../../system/settings.ts";
import type { LoadedCase } from "./load.ts";

const LEDGER = "ledger.jsonl";

/** One line of the ledger: what one case said on one revision. */
const Entry = z.object({
  run_id: z.string(),
  id: z.string(),
  digest: z.string(),
  revision: z.string(),
  verdict: VerdictSchema,
});

export type LedgerEntry = z.infer<typeof Entry>;

function evidenceFolder(root: string): string {
  return join(root, DATA_FOLDER, "evidence");
}

/** Adds a run to the evidence. No run is ever rewritten, and the ledger only grows. */
export async function appendRun(root: string, run: PlanRun, entries: readonly LedgerEntry[]): Promise<void> {
  const folder = evidenceFolder(root);
  try {
    await createDataFolder(join(root, DATA_FOLDER));
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, `${run.run_id}.json`), JSON.stringify(run), { flag: "wx" });
    // The leading newline closes a line that a crash cut short.
    await appendFile(join(folder, LEDGER), entries.map((entry) => `\n${JSON.stringify(entry)}`).join(""));
  } catch (error) {
    throw blocked(
      "evidence_unwritable",
      `The evidence cannot be kept in ${folder}: ${messageOf(error)}`,
      "Make the folder writable.",
    );
  }
}

/** Oldest first. */
export async function readLedger(root: string): Promise<LedgerEntry[]> {
  const text = await readFile(join(evidenceFolder(root), LEDGER), "utf8").catch(() => "");
  return text.split("\n").flatMap((line) => Entry.safeParse(parseJson(line)).data ?? []);
}

export async function latestRunOf(root: string, id: string): Promise<PlanRun | undefined> {
  const entry = (await readLedger(root)).findLast((each) => each.id === id);
  const text =
    entry && (await readFile(join(evidenceFolder(root), `${entry.run_id}.json`), "utf8").catch(() => undefined));
  return text ? PlanRun.parse(JSON.parse(text)) : undefined;
}

/** A digest of the definition alone, wherever it was read from. An edited case starts with a clean record. */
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
