import { tagRef } from "../../adapters/forges/git/refs.ts";
import { type Judgement, type Reason, type Verification, verdictOf } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { explainReasons, PLAN_GATES, waivedGates } from "../../domain/tasks/approval.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { judgePatch, type ProvenAttempt, provenAttempt, withPatch } from "../../domain/tasks/patch.ts";
import { type TaskNeed, taskStep } from "../../domain/tasks/step.ts";
import { addVerification, updateTask, verificationsOf } from "../../store/tasks.ts";
import { checkoutWait, whyCommandElsewhereWaits } from "../../system/checkout/drift.ts";
import { excuseMissingFiles, pauseIfUnpublished } from "./installed-release.ts";
import { candidateTags } from "./nominate.ts";
import { awaitsProof } from "./prove-linked.ts";

/** Runs the stored regression test on the release. Only a pass there makes the fix verified. */
export const verifyStep: Step = taskStep({
  name: "verify",
  role: "releaser",
  permission: "release",
  states: ["released", "rollback_required"],
  assess,
  run: verify,
});

async function assess(project: Project, task: Task): Promise<TaskNeed> {
  const { task_id, release, contract } = task;
  if (task.status === "rollback_required") {
    return {
      on: "an owner",
      why: `it fails in ${release}. Rollback: ${contract.rollback}`,
      operation: "task rollback",
      input: { task_id },
    };
  }
  if (await awaitsProof(project.store.db, task)) return undefined;
  const [tag] = await uncheckedReleases(project, task);
  const wait = checkoutWait("release.install", whyCommandElsewhereWaits(project, project.config.release.install));
  if (tag) return wait ?? { action: `verify it in ${tag}` };
  return { on: "an owner", why: `${release} gave no evidence either way`, operation: "task show", input: { task_id } };
}

/** The nominated release and, for when that gives no evidence, the later ones. */
async function uncheckedReleases(project: Project, task: Task): Promise<string[]> {
  const checked = new Set((await verificationsOf(project.store.db, task.task_id)).map(({ tag }) => tag));
  const nominated =
    task.release && (await project.git.findCommit(tagRef(project.config, task.release))) ? [task.release] : [];
  return [...new Set([...nominated, ...(await candidateTags(project, task))])].filter((tag) => !checked.has(tag));
}

async function verify(context: Leased, task: Task): Promise<string> {
  const attempt = await provenAttempt(context.store.db, task);
  let unpublished: Error | undefined;
  // A tag that is never published must not hold up the next one.
  for (const tag of await uncheckedReleases(context, task)) {
    const revision = await context.git.commit(tagRef(context.config, tag));
    const judgement = await judge(context, attempt, tag, revision);
    const pause = pauseIfUnpublished(judgement, tag, context.store.now());
    if (!pause) return record(context, task, attempt, { tag, revision, judgement });
    unpublished ??= pause;
  }
  if (unpublished) throw unpublished;
  return "no release is left to check";
}

async function judge(context: Leased, attempt: ProvenAttempt, tag: string, revision: string): Promise<Judgement> {
  const { install } = context.config.release;
  const artefact = install ? { install, tag } : undefined;
  const judged = await withPatch(context, attempt, (bench) =>
    judgePatch(context, attempt, { bench, revision, rulesFrom: revision, isMerged: true, artefact }, (checking) =>
      context.prover.verifyRelease(checking, { revision, proof: attempt.proof }),
    ),
  );
  const judgement = install ? excuseMissingFiles(judged) : judged;
  if (attempt.status === "proven") return judgement;
  // Only a linked fix gets this far unproven. Its test can still show a failure, but cannot vouch for it.
  const message = "The fix was merged without a passing proof, so a person has to check this release.";
  const reasons: Reason[] = [...judgement.reasons, { code: "fix_unproven", message, verdict: "unobserved" }];
  return { ...judgement, reasons, verdict: verdictOf(reasons) };
}

async function record(
  context: Leased,
  task: Task,
  attempt: ProvenAttempt,
  { tag, revision, judgement }: Pick<Verification, "tag" | "revision" | "judgement">,
): Promise<string> {
  const { store } = context;
  const { task_id } = task;
  // Only a gap in the cases can be waived here, not a missing regression test or a failure.
  const waived = (await waivedGates(store.db, attempt)).filter((gate) => PLAN_GATES.includes(gate));
  const reasons = judgement.reasons.filter(({ code }) => !waived.includes(code));

  return store.transaction(async (tx) => {
    await addVerification(tx, { task_id, tag, revision, judgement, checked_at: store.now() });
    await updateTask(tx, task_id, { release: tag, release_commit: revision });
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
