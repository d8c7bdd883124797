import { tagRef } from "../../adapters/forges/git/refs.ts";
import { verdictOf } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import { updateTask, verificationsOf } from "../../store/tasks.ts";
import { readPolicy } from "../../system/policy.ts";
import { verifyRelease } from "../../verify/proof/index.ts";
import { withCases } from "../common/cases.ts";
import { explainReasons, PLAN_GATES, waivedGates } from "../common/gates.ts";
import { moveTask } from "../common/move-task.ts";
import { proofContext, provenAttempt, withPatch } from "../common/patch.ts";
import { type Need, taskStep } from "../common/task-step.ts";
import type { Project } from "../project.ts";
import type { Leased, Step } from "../step.ts";
import { candidateTags } from "./nominate.ts";

/** Runs the stored regression test on the release. Released is not verified. */
export const verifyStep: Step = taskStep({
  name: "verify",
  role: "releaser",
  permission: "release",
  states: ["released", "rollback_required"],
  assess,
  run: verify,
});

async function assess(project: Project, task: Task): Promise<Need> {
  const { task_id, release, contract } = task;
  if (task.status === "rollback_required") {
    return {
      on: "an owner",
      why: `it fails in ${release}. Rollback: ${contract.rollback}`,
      command: `hearsay task rollback ${task_id}`,
    };
  }
  const tag = await uncheckedRelease(project, task);
  if (tag) return { action: `verify it in ${tag}` };
  return { on: "an owner", why: `${release} gave no evidence either way`, command: `hearsay task show ${task_id}` };
}

/** The nominated release or, when that gave no evidence, the next one. */
async function uncheckedRelease(project: Project, task: Task): Promise<string | undefined> {
  const checked = new Set((await verificationsOf(project.store.db, task.task_id)).map(({ tag }) => tag));
  if (
    task.release &&
    !checked.has(task.release) &&
    (await project.git.findCommit(tagRef(project.config, task.release)))
  )
    return task.release;
  return (await candidateTags(project, task)).find((tag) => !checked.has(tag));
}

async function verify(context: Leased, task: Task): Promise<string> {
  const { store, git } = context;
  const { task_id } = task;
  const tag = await uncheckedRelease(context, task);
  if (!tag) return "no release is left to check";
  const revision = await git.commit(tagRef(context.config, tag));
  const attempt = await provenAttempt(store.db, task);
  const policy = await readPolicy(git, context, revision);
  const judgement = await withPatch(context, attempt, async (bench) => {
    const checking = await proofContext(context, task, bench, policy);
    const tested = await verifyRelease(checking, { revision, proof: attempt.proof });
    return withCases(context, checking, attempt, { revision, casesFrom: revision }, tested);
  });
  // A gap in the cases can be waived. Nothing stands in for the regression test, or excuses a failure.
  const waived = (await waivedGates(store.db, attempt)).filter((gate) => PLAN_GATES.includes(gate));
  const reasons = judgement.reasons.filter(({ code }) => !waived.includes(code));

  return store.transaction(async (tx) => {
    await tx
      .insertInto("verifications")
      .values({ task_id, tag, revision, judgement, checked_at: store.now() })
      .execute();
    await updateTask(tx, task_id, { release: tag });
    const verdict = verdictOf(reasons);
    if (verdict !== "pass" && verdict !== "fail") return `${tag} gave no evidence: ${explainReasons(reasons)}`;
    const reason =
      verdict === "pass"
        ? `its regression test passes in ${tag}${judgement.verdict === "pass" ? "" : `, with ${listOf(waived)} waived`}`
        : `it fails in ${tag}: ${reasons[0]?.message}`;
    await moveTask(tx, context, task, verdict === "pass" ? "verified" : "rollback_required", {
      reason,
      evidence: [tag, revision],
    });
    return reason;
  });
}
