import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { PlanRun } from "../../core/cases/plan.ts";
import { blocked, messageOf } from "../../core/errors.ts";
import { VerdictSchema } from "../../core/records/common.ts";
import { createDataFolder, DATA_FOLDER } from "../../system/settings.ts";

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
  return text.split("\n").flatMap((line) => {
    try {
      return [Entry.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}

/** The latest run that included the case. */
export async function latestRunOf(root: string, id: string): Promise<PlanRun | undefined> {
  const entry = (await readLedger(root)).findLast((each) => each.id === id);
  const text =
    entry && (await readFile(join(evidenceFolder(root), `${entry.run_id}.json`), "utf8").catch(() => undefined));
  return text ? PlanRun.parse(JSON.parse(text)) : undefined;
}
