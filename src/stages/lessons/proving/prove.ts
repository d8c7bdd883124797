import type { Check } from "../../../core/records/evidence.ts";
import type { Lesson, LessonProof } from "../../../core/records/lesson.ts";
import { shortCommit } from "../../../core/text.ts";
import { type Claim, findLessonProof, listClaims } from "../../../domain/lessons/proofs.ts";
import { readLessons } from "../../../domain/lessons/read.ts";
import type { Project } from "../../../domain/project.ts";
import { isUnmergedPatchOfAgent } from "../../../domain/sandbox.ts";
import { targetHead } from "../../../domain/tasks/patch.ts";
import { listLessonProofs, recordLessonProof } from "../../../store/lesson-proofs.ts";
import { isChangedByOthers } from "../../../system/checkout/drift.ts";
import { Workbench } from "../../../system/git/workbench.ts";
import { digest } from "../../../system/ids.ts";
import { POLICY_FOLDER, readPolicy } from "../../../system/policy.ts";
import type { ProofContext } from "../../../verify/context.ts";
import { notRun } from "../../../verify/execute.ts";
import { filesFromFix, filesFromTarget, withCopiedFiles } from "./check-files.ts";
import { findNameAddedLater, type RunnableCheck, resolveCheck, runAt } from "./run.ts";

const COMMIT_ID = /(?:^|\/commits?\/)([0-9a-f]{7,64})(?:$|[/?#\s])/i;
const MAX_CLAIMS = 3;

export interface CheckOptions {
  /** A person typed this check just now. Any other runs without a sandbox only if a lesson's file has it. */
  byPerson?: boolean;
}

interface CheckContext extends ProofContext, CheckOptions {
  project: Project;
  target: string;
}

type Outcome = Pick<LessonProof, "faulty" | "fix" | "verdict" | "reason" | "checks"> & { fingerprint: string };

/** Runs a lesson's check on one commit. The result is `fail` only if the check really ran, and `blocked` otherwise. */
export function runCheck(project: Project, verification: string, commit: string): Promise<Check> {
  return withCheckContext(project, {}, async (context) => {
    const { bench, target } = context;
    const subject = { name: `the lesson's check at ${shortCommit(commit)}`, command: verification, revision: commit };
    const revision = await findNamedCommit(project, bench, commit);
    if (!revision) return { ...notRun(subject, unknownCommit(commit)), result: "blocked" };
    const check = await prepareCheck(context, verification, revision);
    if (typeof check === "string") return { ...notRun(subject, check), result: "blocked" };
    const files = await withCopiedFiles(bench, revision, [await filesFromTarget(bench, check.text, revision, target)]);
    const absent = await missingFiles(bench, files, target);
    return runAt(context, check, { name: subject.name, revision, files }, absent);
  });
}

/** Shows that the check fails at the faulty commit and passes at the fix. Undefined with no check, or no fix. */
export async function proveLesson(
  project: Project,
  lesson: Lesson,
  options: CheckOptions = {},
): Promise<LessonProof | undefined> {
  const { db, now } = project.store;
  const claims = listClaims(lesson);
  if (claims.length === 0) return undefined;
  const rows = await listLessonProofs(db, claims);
  const earlier = new Map(rows.map(({ claim, fingerprint, proof }) => [claim, { ...proof, fingerprint }]));
  const passed = claims.filter(({ claim }) => earlier.get(claim)?.verdict === "pass");
  await withCheckContext(project, options, async (context) => {
    // Tries the claims that passed before, then the first and the latest two, until one passes.
    for (const claim of new Set([...passed, claims[0] as Claim, ...claims.slice(1 - MAX_CLAIMS)])) {
      const known = earlier.get(claim.claim);
      const { fingerprint, ...outcome } = await proveClaim(context, claim, known);
      const proof = { lesson_id: lesson.lesson_id, verification: claim.verification, checked_at: now(), ...outcome };
      await recordLessonProof(db, { claim: claim.claim, fingerprint, proof });
      if (proof.verdict === "pass") return;
    }
  });
  return findLessonProof(db, lesson);
}

async function proveClaim(context: CheckContext, claim: Claim, known: Outcome | undefined): Promise<Outcome> {
  const { project, bench, target, policy } = context;
  const fix = await findNamedCommit(project, bench, claim.fix);
  const faulty = claim.faulty
    ? await findNamedCommit(project, bench, claim.faulty)
    : fix && (await bench.git.findCommit(`${fix}^`));
  const commits = { faulty: faulty ?? claim.faulty ?? "", fix: fix ?? claim.fix };
  const unproved: Outcome = { ...commits, verdict: "blocked", reason: "", checks: [], fingerprint: "" };
  if (!fix || !faulty) {
    const name = fix ? (claim.faulty ?? `the parent of ${claim.fix}`) : claim.fix;
    return known?.verdict === "pass" ? known : { ...unproved, reason: unknownCommit(name) };
  }
  const check = await prepareCheck(context, claim.verification, fix, faulty);
  if (typeof check === "string") return { ...unproved, reason: check };

  const later = await filesFromTarget(bench, check.text, fix, target);
  const atFix = await withCopiedFiles(bench, fix, [later]);
  const atFaulty = await withCopiedFiles(bench, faulty, [await filesFromFix(bench, check.text, faulty, fix), later]);
  const trees = await bench.git.run(["rev-parse", `${atFix}^{tree}`, `${atFaulty}^{tree}`]);
  const fingerprint = digest([commits, trees, check.text, policy.checks.setup ?? ""]);
  if (known?.fingerprint === fingerprint && ["pass", "fail"].includes(known.verdict)) return known;

  const [before, after] = [`the faulty commit ${shortCommit(faulty)}`, `the fix ${shortCommit(fix)}`];
  const green = await runAt(context, check, { name: `the check at ${after}`, revision: fix, files: atFix });
  const outcome = (verdict: Outcome["verdict"], reason: string, ...checks: Check[]): Outcome => ({
    ...commits,
    fingerprint,
    verdict,
    reason,
    checks: [...checks, green],
  });
  if (green.result === "fail") return outcome("fail", `the check fails at ${after} (${green.reason})`);
  if (green.result !== "pass") {
    const cure = "A check is a command or `case ID`, and its files are committed";
    return outcome("blocked", `the check did not run to its end at ${after}: ${green.reason}. ${cure}`);
  }
  const absent = await missingFiles(bench, atFaulty, atFix);
  const red = await runAt(
    context,
    check,
    { name: `the check at ${before}`, revision: faulty, files: atFaulty },
    absent,
  );
  const name = red.result === "fail" && (await findNameAddedLater(bench, red.log, faulty));
  if (name) {
    const reason = `the check needs \`${name}\`, which ${before} does not have yet. Check behaviour that both commits have`;
    return outcome("blocked", reason, { ...red, result: "blocked", reason });
  }
  if (red.result === "fail") return outcome("pass", `the check fails at ${before} and passes at ${after}`, red);
  if (red.result === "pass")
    return outcome("fail", `the check passes at ${before}, so it would not have caught the mistake`, red);
  return outcome("blocked", `the check did not run to its end at ${before}: ${red.reason}`, red);
}

async function withCheckContext<Result>(
  project: Project,
  options: CheckOptions,
  work: (context: CheckContext) => Promise<Result>,
): Promise<Result> {
  const target = await targetHead(project);
  const policy = await readPolicy(project.git, project, target);
  const sandbox = await project.sandbox();
  const progress = (message: string): void => project.progress({ message });
  return Workbench.use(project.git, (bench) =>
    work({ ...options, project, target, bench, policy, sandbox, signal: project.signal, progress }),
  );
}

/** The check, or why it may not run. Only a person puts a lesson in a file, so a check found there has been read. */
async function prepareCheck(
  context: CheckContext,
  verification: string,
  commit: string,
  faulty?: string,
): Promise<RunnableCheck | string> {
  const { project, sandbox, target, byPerson } = context;
  for (const each of sandbox.missing ? [commit, faulty ?? commit] : [])
    if (await isUnmergedPatchOfAgent(project, each, target))
      return `there is no sandbox, and ${shortCommit(each)} is an unmerged patch that needs one`;
  if (sandbox.name === "none" && !byPerson) {
    const filed = [await readLessons({ git: project.git, commit: target })];
    if (!isChangedByOthers(project, POLICY_FOLDER)) filed.push(await readLessons({ root: project.root }));
    if (!filed.some(({ lessons }) => lessons.some((lesson) => lesson.verification === verification)))
      return "there is no sandbox, so this check runs only after a person has read and applied the lesson";
  }
  return resolveCheck(context, verification, [target, commit]);
}

/** The files that `other` has and `commit` lacks. */
async function missingFiles({ git }: Workbench, commit: string, other: string): Promise<string[]> {
  return (await git.changes(commit, other)).filter(({ change }) => change === "added").map(({ path }) => path);
}

function unknownCommit(name: string): string {
  return `${name} is not a commit in this repository. In a shallow clone, run \`git fetch --unshallow\``;
}

/** The commit that a lesson names by id, ref or URL. One that never landed is loaded from its attempt's bundle. */
async function findNamedCommit({ git, store }: Project, bench: Workbench, name: string): Promise<string | undefined> {
  const id = COMMIT_ID.exec(name)?.[1]?.toLowerCase();
  const known = await git.findCommit(id ?? name);
  if (known || !id) return known;
  const row = await store.db
    .selectFrom("attempts")
    .innerJoin("patches", "patches.attempt_id", "attempts.attempt_id")
    .select("bundle")
    .where("head", "like", `${id}%`)
    .executeTakeFirst();
  // A bundle whose base has left the repository does not load, and then the commit is not found.
  if (row) await bench.load(row.bundle).catch(() => {});
  return bench.git.findCommit(id);
}
