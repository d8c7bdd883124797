import { verdictOf } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { explainReasons, unwaivedReasons } from "../../domain/tasks/approval.ts";
import { judgePatch, withPatch } from "../../domain/tasks/patch.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { updateAttempt } from "../../store/attempts.ts";
import { linkedAttempt } from "../../store/links.ts";
import type { Db } from "../../store/schema.ts";
import { forgetVerifications } from "../../store/tasks.ts";

/** Proves a linked fix after the fact. It is merged whatever the proof says, so no result sends it back. */
export const proveLinkedStep: Step = taskStep({
  name: "prove_linked",
  role: "releaser",
  permission: "check",
  states: ["release_ready", "released"],
  assess: async ({ store }, task) =>
    (await awaitsProof(store.db, task))
      ? { action: `prove the linked fix ${shortCommit(task.landed ?? "")}` }
      : undefined,
  run: proveLinked,
});

export async function awaitsProof(db: Db, { task_id }: Task): Promise<boolean> {
  return (await linkedAttempt(db, task_id))?.status === "submitted";
}

async function proveLinked(context: Leased, task: Task): Promise<string> {
  const { store } = context;
  const attempt = await linkedAttempt(store.db, task.task_id);
  if (!attempt) return "no fix is linked";
  const { attempt_id, base, head } = attempt;
  const claim = { base, head, kind: task.contract.kind, platform: task.contract.environment.platform };
  const proof = await withPatch(context, attempt, (bench) =>
    judgePatch(context, attempt, { bench, revision: head, rulesFrom: base, isMerged: true }, (proving, waived) =>
      context.prover.prove(proving, { ...claim, waived }),
    ),
  );
  const unwaived = await unwaivedReasons(store.db, attempt, proof);
  const verdict = verdictOf(unwaived);
  const status = verdict === "pass" ? "proven" : verdict === "blocked" ? "blocked" : "failed";
  const failure = status === "failed" ? explainReasons(unwaived) : null;

  await store.transaction(async (tx) => {
    await updateAttempt(tx, attempt_id, { proof, status, failure, ended_at: store.now() });
    // They rested on the proof that this one replaces.
    await forgetVerifications(tx, task.task_id);
  });
  if (unwaived[0]) return `${shortCommit(head)} is merged, but not proven: ${unwaived[0].message}`;
  return `${shortCommit(head)} ${proof.verdict === "pass" ? "is proven" : "goes on under a waiver"}`;
}
