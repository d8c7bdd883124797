import { z } from "zod";
import { refused } from "../../core/errors.ts";
import { VerdictSchema } from "../../core/records/common.ts";
import { type Proof, verdictOf } from "../../core/records/evidence.ts";
import { shortCommit } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import type { ListedContribution } from "../../store/contributions.ts";
import { isReadyToProve, orderFor, saveProof } from "./prove.ts";

const Code = z.string().regex(/^\w{1,60}$/, "expected a code such as not_red");
const Commit = z.string().regex(/^[0-9a-f]{40,64}$/, "expected a whole commit id");
/** Cut rather than refused, since the code under test chooses how long its names and messages are. */
const Words = z.string().transform((text) => text.slice(0, 20_000));
const Outcome = z.enum(["passed", "failed", "skipped", "flaky", "absent"]);
const some = <Item extends z.ZodType>(item: Item) => z.array(item).transform((items) => items.slice(0, 1000));

/** What `contribution test --json` prints. Other keys are dropped, so it can bring no waiver. */
export const ReportedProof = z.object({
  verdict: VerdictSchema,
  base: Commit,
  head: Commit,
  claim: z.enum(["bug", "feature"]),
  reasons: some(z.object({ code: Code, message: Words, verdict: VerdictSchema.exclude(["pass"]) })),
  suspicions: some(z.object({ code: Code, message: Words })),
  test_files: some(Words),
  tests: some(
    z.object({
      ...{ id: Words, file: Words, name: Words, base: Outcome, head: Outcome, message: Words.nullable() },
      role: z.enum(["regression", "candidate", "broken", "old_failure"]),
    }),
  ),
  checks: some(
    z.object({
      ...{ name: Words, command: Words, cwd: Words.optional(), revision: Words, reason: Words.nullable() },
      environment: z.object({ os: Code, arch: Code, node: z.string().regex(/^[\w.-]{1,60}$/), sandbox: Code }),
      result: z.enum([...VerdictSchema.options, "not_run"]),
      exit_code: z.int().nullable(),
      duration_ms: z.number(),
      log: z.string().transform((text) => text.slice(-20_000)),
    }),
  ),
});

/** Records a proof that ran elsewhere, if it is the one that is due. */
export async function recordReportedProof(
  project: Project,
  contribution: ListedContribution,
  proof: Proof,
): Promise<void> {
  const { number, head, verdict } = contribution;
  // A job that is run again sends the same result twice.
  if (proof.head === head && proof.verdict === verdict) return;
  const fault = await findFault(project, contribution, proof);
  if (fault)
    throw refused(
      "proof_refused",
      `No proof of pull request ${number} was recorded: ${fault}.`,
      "`hearsay contribution due` lists what is due.",
    );
  await saveProof(project, contribution, proof);
}

async function findFault(
  project: Project,
  contribution: ListedContribution,
  proof: Proof,
): Promise<string | undefined> {
  if (proof.head !== contribution.head)
    return `its head is ${shortCommit(contribution.head)}, not ${shortCommit(proof.head)}`;
  if (!isReadyToProve(project, contribution)) return "none is due";
  const { base, kind } = await orderFor(project, contribution);
  if (proof.base !== base) return `its base is ${shortCommit(base)}, not ${shortCommit(proof.base)}`;
  if (proof.claim !== kind) return `it has to be proven as a ${kind}`;
  if (proof.verdict !== verdictOf(proof.reasons)) return "the verdict does not follow from the reasons";
  if (proof.verdict === "pass" && !proof.tests.some(({ role }) => role === "regression"))
    return "it passes with no test that went from failing to passing";
  const isUnconfined = proof.checks.some(
    ({ result, environment }) => result !== "not_run" && environment.sandbox === "none",
  );
  return isUnconfined ? "it ran outside a sandbox" : undefined;
}
