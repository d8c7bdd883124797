import { ignoreHearsayError } from "../core/errors.ts";
import type { NeedKind } from "../core/wording/needs.ts";
import type { Project } from "../domain/project.ts";
import { listPendingBaselines } from "../stages/cases/pending-baselines.ts";
import { countWaitingCandidates } from "../store/candidates.ts";
import { countRows } from "../store/measures.ts";
import { IS_UNCHECKED } from "../store/signals/read.ts";

/** The length of each queue that a person works through. No step waits for these, so they are not on the agenda. */
export async function countQueues({ root, store: { db } }: Project): Promise<Partial<Record<NeedKind, number>>> {
  return {
    screen: await countRows(db.selectFrom("signals").where(IS_UNCHECKED).where("relevance", "=", "uncertain")),
    case: await countWaitingCandidates(db),
    // A faulty case file is reported by `baseline list`, and must not hide everything else that waits.
    baseline: (await listPendingBaselines(root).catch(ignoreHearsayError))?.length,
  };
}
