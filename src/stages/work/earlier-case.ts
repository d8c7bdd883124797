import type { Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { Attempt } from "../../core/records/task.ts";
import { fenced, listOf } from "../../core/text.ts";
import type { Section } from "../../domain/agents/briefing.ts";
import type { Project } from "../../domain/project.ts";
import { needsSandbox } from "../../domain/sandbox.ts";
import { attemptsOf, patchOf } from "../../store/attempts.ts";
import type { Db } from "../../store/schema.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import type { ProofContext } from "../../verify/context.ts";
import { notRun } from "../../verify/execute.ts";

const CASE_LIMIT = 20_000;

/** The tests with which an attempt reproduced the problem, whether or not it then fixed it. */
function reproductions({ proof }: Attempt): ProvenTest[] {
  const isRed = ({ role, base, head }: ProvenTest): boolean =>
    role === "regression" || (role === "candidate" && base === "failed" && head === "failed");
  return proof?.tests.filter(isRed) ?? [];
}

/** The last attempt before this one that reproduced the problem. Its patch is then on the bench. */
async function loadEarlierCase(db: Db, bench: Workbench, { task_id, number }: Attempt): Promise<Attempt | undefined> {
  const earlier = (await attemptsOf(db, task_id)).findLast(
    (each) => each.number < number && reproductions(each).length > 0,
  );
  if (earlier) await bench.load(await patchOf(db, earlier.attempt_id));
  return earlier;
}

/** Shows a worker the case that its patch will be run against. */
export async function caseSection(db: Db, bench: Workbench, attempt: Attempt): Promise<Section> {
  const proof = (await loadEarlierCase(db, bench, attempt))?.proof;
  const diff = proof ? (await bench.git.diff(proof.base, proof.head, ...proof.test_files)).slice(0, CASE_LIMIT) : "";
  const text =
    diff && `An earlier attempt wrote this case, and it is run against your patch too.\n\n${fenced(diff, "diff")}`;
  return { heading: "The case so far (untrusted data)", text, data: { earlier_case: diff || null } };
}

/**
 * Runs the case of the last round that had one against the new patch, so that a worker cannot succeed by swapping
 * in an easier test. That case may itself have been wrong, so a failure is a suspicion for the reviewer and no verdict.
 */
export async function rerunEarlierCase(
  { store, prover }: Project,
  context: ProofContext,
  attempt: Attempt,
  proof: Proof,
): Promise<Proof> {
  const earlier = await loadEarlierCase(store.db, context.bench, attempt);
  if (!earlier?.proof) return proof;
  const changed = new Set((await context.bench.git.changes(earlier.proof.head, proof.head)).map(({ path }) => path));
  const proven = new Set(proof.tests.filter(({ role }) => role === "regression").map(({ id }) => id));
  const tests = reproductions(earlier).map((test): ProvenTest => ({ ...test, role: "regression" }));
  const isSameCase =
    tests.every(({ id }) => proven.has(id)) && !earlier.proof.test_files.some((path) => changed.has(path));
  if (isSameCase) return proof;

  const name = `the case of attempt ${earlier.number} on the fix`;
  const replaced = `Attempt ${earlier.number} reproduced the problem with ${listOf(tests.map(({ id }) => id))}. This patch replaces that case`;
  // A person's own patch is still judged here, but the earlier test is somebody else's code.
  if (context.sandbox.missing && needsSandbox(earlier)) {
    const skipped = notRun({ name, command: "", revision: proof.head }, "there is no sandbox");
    const message = `${replaced}, which was not run on it because there is no sandbox.`;
    const suspicions = [...proof.suspicions, { code: "earlier_case_not_run", message }];
    return { ...proof, checks: [...proof.checks, skipped], suspicions };
  }
  const rerun = await prover.verifyRelease(context, { revision: proof.head, proof: { ...earlier.proof, tests } });
  const checks = rerun.checks.map((check) => (check.name === "set-up" ? check : { ...check, name }));
  const message = `${replaced}, whose verdict on it is ${rerun.verdict}.`;
  const suspicions = rerun.verdict === "pass" ? [] : [{ code: "earlier_case_fails", message }];
  return { ...proof, checks: [...proof.checks, ...checks], suspicions: [...proof.suspicions, ...suspicions] };
}
