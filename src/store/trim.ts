import type { CaseResult } from "../core/cases/plan.ts";
import type { Judgement } from "../core/records/evidence.ts";
import { attemptsOf, trialMergesOf, updateAttempt } from "./attempts.ts";
import type { Db, Tables } from "./schema.ts";
import { verificationsOf } from "./tasks.ts";
import { updateRows } from "./writing.ts";

export type Part = Tables["trimmed"]["part"];

function trimCase(result: CaseResult, part: Part, note: string): CaseResult {
  if (part === "logs") return { ...result, log: result.log && note };
  const expectations = result.expectations.map((seen) =>
    seen.observed === null && seen.attachments.length === 0 ? seen : { ...seen, observed: note, attachments: [] },
  );
  return { ...result, expectations };
}

export function trimJudgement<Judged extends Judgement>(judgement: Judged, part: Part, note: string): Judged {
  const { checks, plan } = judgement;
  return {
    ...judgement,
    checks: part === "logs" ? checks.map((check) => ({ ...check, log: check.log && note })) : checks,
    plan: plan && { ...plan, cases: plan.cases.map((result) => trimCase(result, part, note)) },
  };
}

/** Puts `note` wherever the task has a log, or something that a case observed, and records that it did. */
export async function trimTask(tx: Db, trimmed: Tables["trimmed"], note: string): Promise<void> {
  const { task_id, part } = trimmed;
  if (part === "logs")
    await tx
      .updateTable("agent_runs")
      .set({ log: note })
      .where("task_id", "=", task_id)
      .where("log", "<>", "")
      .execute();
  for (const { attempt_id, proof } of await attemptsOf(tx, task_id)) {
    await updateAttempt(tx, attempt_id, { proof: proof && trimJudgement(proof, part, note) });
    for (const trial of await trialMergesOf(tx, attempt_id)) {
      const { target, policy_digest } = trial;
      const changes = { judgement: trimJudgement(trial.judgement, part, note) };
      await updateRows(tx, "trial_merges", { attempt_id, target, policy_digest }, changes);
    }
  }
  for (const { tag, judgement } of await verificationsOf(tx, task_id)) {
    await updateRows(tx, "verifications", { task_id, tag }, { judgement: trimJudgement(judgement, part, note) });
  }
  await tx.insertInto("trimmed").values(trimmed).execute();
}
