import { type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import type { Attempt } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { saveTrialMerge, trialMergesOf } from "../../store/attempts.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { type Policy, readPolicy } from "../../system/policy.ts";
import type { Project } from "../project.ts";
import { findSandboxWait, needsSandbox } from "../sandbox.ts";
import type { Leased } from "../step.ts";
import { explainReasons, unwaivedReasons } from "./approval.ts";
import { judgePatch, type ProvenAttempt, targetHead } from "./patch.ts";
import type { TaskWait } from "./step.ts";
import { readSubject } from "./subjects.ts";

/** The target branch as it is now, and the rules that hold there. */
export interface Target {
  commit: string;
  policy: Policy;
}

export async function currentTarget(project: Project): Promise<Target> {
  const commit = await targetHead(project);
  return { commit, policy: await readPolicy(project.git, project, commit) };
}

/** False once the target has been rewritten under a patch. Merging it would then bring the dropped commits back. */
export function hasBase({ git }: Project, target: Target, { base }: Pick<Attempt, "base">): Promise<boolean> {
  return git.isAncestor(base, target.commit);
}

export function describeDroppedBase({ base }: Attempt): string {
  const dropped = `The target no longer has ${shortCommit(base)}, on which the patch was made`;
  return `${dropped}. Make it again on the target as it is now.`;
}

/** `merged` is the patch merged into the target, on the bench. A blocked trial can go on once a gate is waived. */
export type Trial =
  { outcome: "pass"; merged: string; judgement: Judgement } | { outcome: "fail" | "blocked"; failure: string };

/** Merges the patch into the target on the bench, and checks the result unless that very merge has passed before. */
export async function tryMerge(
  context: Leased,
  bench: Workbench,
  attempt: ProvenAttempt,
  target: Target,
): Promise<Trial> {
  const { store, git } = context;
  const key = { attempt_id: attempt.attempt_id, target: target.commit, policy_digest: target.policy.digest };
  if (!(await hasBase(context, target, attempt))) return { outcome: "fail", failure: describeDroppedBase(attempt) };
  const message = `Merge: ${await readSubject(bench.git, attempt.head)}`;
  const result = await bench.merge(target.commit, attempt.head, message, await git.identity());
  const passed = await findPassedTrial(context, attempt, target);
  if ("commit" in result && passed) return { outcome: "pass", merged: result.commit, judgement: passed };

  const check = (merged: string): Promise<Judgement> =>
    judgePatch(context, attempt, { bench, revision: merged, rulesFrom: target.commit }, (checking) =>
      context.prover.checkTrialMerge(checking, { target: target.commit, merged, proof: attempt.proof }),
    );
  const judgement = "commit" in result ? await check(result.commit) : conflict(result.conflicts);
  await store.transaction((tx) => saveTrialMerge(tx, { ...key, judgement, checked_at: store.now() }));
  const unwaived = await unwaivedReasons(store.db, attempt, judgement);
  if ("commit" in result && unwaived.length === 0) return { outcome: "pass", merged: result.commit, judgement };
  const outcome = verdictOf(unwaived) === "fail" ? "fail" : "blocked";
  return { outcome, failure: `On a trial merge: ${explainReasons(unwaived)}` };
}

async function findPassedTrial(
  { store }: Project,
  attempt: ProvenAttempt,
  target: Target,
): Promise<Judgement | undefined> {
  const earlier = (await trialMergesOf(store.db, attempt.attempt_id)).find(
    (trial) => trial.target === target.commit && trial.policy_digest === target.policy.digest,
  )?.judgement;
  return earlier && (await unwaivedReasons(store.db, attempt, earlier)).length === 0 ? earlier : undefined;
}

/** What a merge waits for if its trial has yet to run, and may not run on this machine. */
export async function findTrialWait(
  project: Project,
  attempt: ProvenAttempt,
  target: Target,
): Promise<TaskWait | undefined> {
  if (!needsSandbox(attempt) || (await findPassedTrial(project, attempt, target))) return undefined;
  return findSandboxWait(project, "releaser", attempt.task_id);
}

function conflict(files: string[]): Judgement {
  const where = files.length > 0 ? ` in ${listOf(files)}` : "";
  const message = `The patch conflicts with the target${where}. Make it again on the target as it is now.`;
  const reasons: Reason[] = [{ code: "merge_conflict", message, verdict: "fail" }];
  return { verdict: verdictOf(reasons), reasons, checks: [] };
}
