import { type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, oneLine } from "../../core/text.ts";
import { saveTrialMerge, trialMergesOf } from "../../store/attempts.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { type Policy, readPolicy } from "../../system/policy.ts";
import type { Project } from "../project.ts";
import type { Leased } from "../step.ts";
import { unwaivedReasons } from "./approval.ts";
import { withCases } from "./cases.ts";
import { type ProvenAttempt, proofContext, targetHead } from "./patch.ts";

/** The target branch as it is now, and the rules that hold there. */
export interface Target {
  commit: string;
  policy: Policy;
}

export async function currentTarget(project: Project): Promise<Target> {
  const commit = await targetHead(project);
  return { commit, policy: await readPolicy(project.git, project, commit) };
}

export interface Trial {
  /** The patch merged into the target, on the bench. Undefined when they conflict. */
  merged: string | undefined;
  judgement: Judgement;
  unwaived: Reason[];
}

/** Merges the patch into the target on the bench, and checks the result unless that very merge has passed before. */
export async function tryMerge(
  context: Leased,
  bench: Workbench,
  task: Task,
  attempt: ProvenAttempt,
  target: Target,
): Promise<Trial> {
  const { store, git } = context;
  const key = { attempt_id: attempt.attempt_id, target: target.commit, policy_digest: target.policy.digest };
  const message = `Merge: ${oneLine(task.contract.goal, 65)}`;
  const result = await bench.merge(target.commit, attempt.head, message, await git.identity());
  const merged = "commit" in result ? result.commit : undefined;

  const earlier = (await trialMergesOf(store.db, key.attempt_id)).find(
    (trial) => trial.target === key.target && trial.policy_digest === key.policy_digest,
  );
  if (earlier && (await unwaivedReasons(store.db, attempt, earlier.judgement)).length === 0) {
    return { merged, judgement: earlier.judgement, unwaived: [] };
  }

  const check = async (commit: string): Promise<Judgement> => {
    const checking = await proofContext(context, task, bench, target.policy, attempt);
    const tested = await context.prover.checkTrialMerge(checking, {
      target: target.commit,
      merged: commit,
      proof: attempt.proof,
    });
    return withCases(context, checking, attempt, { revision: commit, casesFrom: target.commit }, tested);
  };
  const judgement = "commit" in result ? await check(result.commit) : conflict(result.conflicts);
  await store.transaction((tx) => saveTrialMerge(tx, { ...key, judgement, checked_at: store.now() }));
  return { merged, judgement, unwaived: await unwaivedReasons(store.db, attempt, judgement) };
}

function conflict(files: string[]): Judgement {
  const where = files.length > 0 ? ` in ${listOf(files)}` : "";
  const message = `The patch conflicts with the target${where}. Make it again on the target as it is now.`;
  const reasons: Reason[] = [{ code: "merge_conflict", message, verdict: "fail" }];
  return { verdict: verdictOf(reasons), reasons, checks: [] };
}
