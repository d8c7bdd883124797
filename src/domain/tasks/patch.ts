import { isMirrored, targetRef } from "../../adapters/forges/git/refs.ts";
import { blocked, broken, type HearsayError, invalid } from "../../core/errors.ts";
import type { Judgement, Proof } from "../../core/records/evidence.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { latestAttempt, patchOf } from "../../store/attempts.ts";
import type { Db } from "../../store/schema.ts";
import { proofCacheDir } from "../../system/cache.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { readPolicy } from "../../system/policy.ts";
import { judgeCases } from "../../verify/cases/judge-commit.ts";
import type { ProofContext } from "../../verify/context.ts";
import type { Project } from "../project.ts";
import { sandboxForPatch } from "../sandbox.ts";
import { requireAsSeen } from "../state-tag.ts";
import { waivedGates } from "./approval.ts";

export type ProvenAttempt = Attempt & { head: string; proof: Proof };

/** The attempt that took a task to `review_pending` and beyond. */
export async function provenAttempt(db: Db, { task_id }: Task): Promise<ProvenAttempt> {
  const attempt = await latestAttempt(db, task_id);
  if (attempt?.head && attempt.proof) return { ...attempt, head: attempt.head, proof: attempt.proof };
  throw broken(
    "no_patch",
    `${task_id} has no proven patch on record.`,
    `Cancel it with \`hearsay task cancel ${task_id}\`.`,
  );
}

export interface SeenTask {
  seen?: string;
  /** The head that the caller read, or its first characters. */
  head?: string;
}

/** A task's version is the head of its latest patch. */
export async function requireTaskAsSeen(db: Db, task: Task, { seen, head }: SeenTask): Promise<void> {
  if (seen === undefined && head === undefined) return;
  const [id, { head: version }] = [task.task_id, await provenAttempt(db, task)];
  const describeChange = (saw: { version: string }): string =>
    `The head of ${id} is ${shortCommit(version)}, not ${shortCommit(saw.version)}.`;
  await requireAsSeen(
    { kind: "task", id, version, describeChange },
    seen,
    head && version.startsWith(head) ? version : head,
  );
}

export async function targetHead({ git, config, root }: Project): Promise<string> {
  const { target } = config.project;
  const head = await git.findCommit(targetRef(config));
  if (head) return head;
  if (isMirrored(config))
    throw blocked(
      "no_target",
      `${target} has not been fetched from ${config.forge.kind === "git" ? config.forge.remote : config.forge.repo}.`,
      "Run `hearsay run --once`.",
    );
  throw invalid(
    "no_target",
    `${root} has no git branch ${target} to fix things on.`,
    "Commit to that branch, or set project.target in hearsay.yaml.",
  );
}

function baseGoneError({ task_id, base }: Attempt): HearsayError {
  return blocked(
    "base_gone",
    `The patch of ${task_id} was made on ${shortCommit(base)}, which this repository does not have.`,
    `Fetch it, or if history was rewritten, run \`hearsay task cancel ${task_id} --reason "..."\`.`,
  );
}

/** Runs `work` on a workbench that holds the attempt's patch. */
export function withPatch<Result>(
  project: Project,
  attempt: Attempt,
  work: (bench: Workbench) => Promise<Result>,
): Promise<Result> {
  return Workbench.use(project.git, async (bench) => {
    await bench.load(await patchOf(project.store.db, attempt.attempt_id)).catch(async (error: unknown) => {
      throw (await project.git.findCommit(attempt.base)) ? error : baseGoneError(attempt);
    });
    return work(bench);
  });
}

export function proofContext(
  project: Project,
  task_id: string,
  tools: Pick<ProofContext, "bench" | "policy" | "sandbox">,
): ProofContext {
  return {
    ...tools,
    cacheDir: proofCacheDir(),
    signal: project.signal,
    progress: (message) => project.progress({ message: `${task_id}  ${message}` }),
  };
}

interface PatchRun extends Pick<ProofContext, "artefact"> {
  /** A workbench that holds the patch. */
  bench: Workbench;
  /** The commit to judge. */
  revision: string;
  /** The commit whose policy and cases apply. */
  rulesFrom: string;
  /** The patch is on the target already, so its code is the project's own. */
  isMerged?: boolean;
}

/** Runs `test`, and adds to its judgement what the cases that match the attempt's patch show at `revision`. */
export async function judgePatch<Judged extends Judgement>(
  project: Project,
  attempt: Attempt,
  { bench, revision, rulesFrom, isMerged, artefact }: PatchRun,
  test: (context: ProofContext, waived: string[]) => Promise<Judged>,
): Promise<Judged> {
  const policy = await readPolicy(project.git, project, rulesFrom);
  const sandbox = await (isMerged ? project.sandbox() : sandboxForPatch(project, attempt));
  const context = { ...proofContext(project, attempt.task_id, { bench, policy, sandbox }), artefact };
  const waived = await waivedGates(project.store.db, attempt);
  const earlier = await test(context, waived);
  const scope = { revision, casesFrom: rulesFrom, changed: attempt.files, projectRoot: project.root };
  return { ...earlier, ...(await judgeCases(context, { ...scope, earlier, waived })) };
}
