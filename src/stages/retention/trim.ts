import type { CaseResult } from "../../core/cases/plan.ts";
import type { Judgement } from "../../core/records/evidence.ts";
import type { Db, Tables } from "../../store/schema.ts";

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

/** Puts `note` wherever the task has a log, or something that a case observed. */
export async function trimTask(tx: Db, task_id: string, part: Part, note: string): Promise<void> {
  if (part === "logs")
    await tx
      .updateTable("agent_runs")
      .set({ log: note })
      .where("task_id", "=", task_id)
      .where("log", "<>", "")
      .execute();
  const attempts = await tx.selectFrom("attempts").selectAll().where("task_id", "=", task_id).execute();
  for (const { attempt_id, proof } of attempts) {
    const changes = { proof: proof && trimJudgement(proof, part, note) };
    await tx.updateTable("attempts").set(changes).where("attempt_id", "=", attempt_id).execute();
    const trials = await tx.selectFrom("trial_merges").selectAll().where("attempt_id", "=", attempt_id).execute();
    for (const trial of trials) {
      const judgement = trimJudgement(trial.judgement, part, note);
      await tx.updateTable("trial_merges").set({ judgement }).where("sequence", "=", trial.sequence).execute();
    }
  }
  for (const verification of await tx
    .selectFrom("verifications")
    .selectAll()
    .where("task_id", "=", task_id)
    .execute()) {
    await tx
      .updateTable("verifications")
      .set({ judgement: trimJudgement(verification.judgement, part, note) })
      .where("task_id", "=", task_id)
      .where("tag", "=", verification.tag)
      .execute();
  }
}
