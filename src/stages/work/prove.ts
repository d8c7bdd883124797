import { type Reason, verdictOf } from "../../core/records/evidence.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import { isAgent } from "../../domain/agents/waits.ts";
import { findSandboxWait, needsSandbox } from "../../domain/sandbox.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { blockingGates, explainReasons, unwaivedReasons, waivedGates } from "../../domain/tasks/approval.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import { judgePatch, withPatch } from "../../domain/tasks/patch.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { latestAttempt, saveTrialMerge, updateAttempt } from "../../store/attempts.ts";
import { readPolicy } from "../../system/policy.ts";
import { rerunEarlierCase } from "./earlier-case.ts";
import { guardPatch } from "./guards.ts";

/** Judges a submitted patch by running it. What the worker said of it plays no part. */
export const proveStep: Step = taskStep({
  name: "prove",
  role: "worker",
  permission: "check",
  states: ["implementing"],
  async assess(project, { task_id }) {
    const { store } = project;
    const attempt = await latestAttempt(store.db, task_id);
    if (attempt?.status === "submitted") {
      const wait = needsSandbox(attempt) ? await findSandboxWait(project, "worker", task_id) : undefined;
      return wait ?? { action: `prove attempt ${attempt.number}` };
    }
    if (attempt?.status !== "blocked" || !attempt.proof) return undefined;
    return {
      on: "an owner",
      why: `its proof is blocked: ${listOf(await blockingGates(store.db, attempt))}`,
      operation: "task show",
      input: { task_id },
    };
  },
  run: proveAttempt,
});

async function proveAttempt(context: Leased, task: Task): Promise<string> {
  const { store } = context;
  const attempt = await latestAttempt(store.db, task.task_id);
  if (!attempt?.head) return "no patch to prove";
  const { attempt_id, number, base, head } = attempt;
  const claim = { base, head, kind: task.contract.kind, platform: task.contract.environment.platform };
  const proof = await withPatch(context, attempt, (bench) =>
    judgePatch(context, attempt, { bench, revision: head, rulesFrom: base }, async (proving, waived) => {
      const objections = await guardPatch(context, bench.git, task, base, head);
      const own = await context.prover.prove(proving, { ...claim, waived, objections });
      const goesOn = own.reasons.every(({ code }) => waived.includes(code));
      return goesOn ? rerunEarlierCase(context, proving, attempt, own) : own;
    }),
  );
  const policy_digest = (await readPolicy(context.git, context, base)).digest;
  const unwaived = await unwaivedReasons(store.db, attempt, proof);

  return store.transaction(async (tx) => {
    const status = unwaived.length === 0 ? "proven" : "blocked";
    await updateAttempt(tx, attempt_id, { proof, status, failure: null, ended_at: store.now() });
    if (status === "blocked") {
      if (needsPerson(attempt, unwaived)) return `the proof of attempt ${number} is blocked: ${unwaived[0]?.message}`;
      return failAttempt(tx, context, attempt, explainReasons(unwaived));
    }
    // While the target stays at the base, the merge is the very commit that was just checked.
    const judgement = { verdict: proof.verdict, reasons: proof.reasons, checks: [] };
    await saveTrialMerge(tx, { attempt_id, target: base, policy_digest, judgement, checked_at: store.now() });
    const reason =
      proof.verdict === "pass"
        ? `attempt ${number} is proven`
        : `attempt ${number} goes on with ${listOf(await waivedGates(tx, attempt))} waived`;
    await moveTask(tx, context, task, "review_pending", { reason, evidence: [attempt_id, head] });
    return reason;
  });
}

/** An agent's attempt fails if it changes policy. Any other blocked proof waits for a person. */
function needsPerson({ worker }: Attempt, unwaived: readonly Reason[]): boolean {
  return (
    verdictOf(unwaived) === "blocked" && !(isAgent(worker) && unwaived.some(({ code }) => code === "policy_changed"))
  );
}
