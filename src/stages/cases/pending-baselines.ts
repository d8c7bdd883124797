import type { Priority } from "../../core/cases/case.ts";
import { ignoreHearsayError } from "../../core/errors.ts";
import { stateTag } from "../../domain/state-tag.ts";
import { caseDigest, latestRunOf, readLedger } from "../../verify/cases/evidence.ts";
import { loadCases } from "../../verify/cases/load.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";
import { type BaselineChange, compareWithBaseline } from "./baselines.ts";

export interface PendingBaseline extends BaselineChange {
  case_id: string;
  scenario: string | null;
  priority: Priority;
  run_id: string;
  state_tag: string;
  observed_at: string;
  /** How it differs. */
  reason: string | null;
  /** PNGs in base64, for a screenshot of a case that was named. */
  images: { before: string | null; after: string; difference: string | null } | null;
}

/** The baselines that differ from what their case's latest run observed. Text and images come only with `only`. */
export async function listPendingBaselines(root: string, only?: string): Promise<PendingBaseline[]> {
  const latest = new Map((await readLedger(root)).map((entry) => [entry.id, entry]));
  const pending: PendingBaseline[] = [];
  for (const loaded of await loadCases(filesOnDisk(root))) {
    const entry = latest.get(loaded.id);
    if (loaded.id !== (only ?? loaded.id) || entry?.digest !== caseDigest(loaded) || entry.verdict === "pass") continue;
    const run = await latestRunOf(root, loaded.id);
    const result = run?.cases.find(({ id }) => id === loaded.id);
    if (!run || !result) continue;
    const { id: case_id, scenario, priority } = result;
    for (const { target, verdict, reason, baseline, attachments } of result.expectations) {
      const observed = attachments.find(({ role }) => role === "observed");
      if (verdict === "pass" || !baseline || !observed) continue;
      // A path that `baseline approve` would refuse is left out, so that its error does not hide the others.
      const found = await compareWithBaseline(root, { target, baseline, observed }).catch(ignoreHearsayError);
      if (!found || found.change.before?.sha256 === found.change.after.sha256) continue;
      const { change, existing } = found;
      const images = {
        before: existing?.toString("base64") ?? null,
        after: observed.base64,
        difference: attachments.find(({ role }) => role === "difference")?.base64 ?? null,
      };
      pending.push({
        ...{ case_id, scenario, priority, run_id: run.run_id, observed_at: run.started_at, reason },
        state_tag: stateTag(case_id, run.run_id),
        ...(only ? change : withoutText(change)),
        images: only && observed.media_type === "image/png" ? images : null,
      });
    }
  }
  return pending;
}

function withoutText({ before, after, ...change }: BaselineChange): BaselineChange {
  return { ...change, before: before && { ...before, text: null }, after: { ...after, text: null } };
}
