import { mayRun, proofStage } from "../../core/records/contribution.ts";
import type { Proof } from "../../core/records/evidence.ts";
import { lastLines, shortCommit } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { findSandboxLack } from "../../domain/sandbox.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { type ListedContribution, updateContribution } from "../../store/contributions.ts";
import { redact } from "../../system/redaction/index.ts";
import { isUnread, targetFor } from "./examine.ts";
import { claimOf, wantsProof } from "./followed.ts";
import { openForgeRepository } from "./forge.ts";
import { type ProofOrder, proveStrangersCode, proveWritersCode } from "./run-proof.ts";
import { type ContributionNeed, contributionStep } from "./step.ts";

const LOG_LINES = 40;

/** Proves the pull requests of writers that come from a branch of the repository. */
export const proveBranchStep: Step = proofStep("prove_pull", false);
/** Proves all others. A run that holds a token can leave this step to a job that holds none. */
export const proveForkStep: Step = proofStep("prove_fork", true);

export function isFromOutside({ from_fork, trust }: ListedContribution): boolean {
  return from_fork || trust !== "writer";
}

export function isReadyToProve(project: Project, contribution: ListedContribution): boolean {
  return wantsProof(project, contribution) && mayRun(contribution) && !isUnread(contribution);
}

/** Whether it never runs, whatever a maintainer says. */
export function lacksSandbox({ config }: Project, { trust }: ListedContribution): boolean {
  return trust === "stranger" && config.sandbox === "none";
}

function proofStep(name: string, fromOutside: boolean): Step {
  return contributionStep({
    name,
    role: "reviewer",
    permission: "check",
    async assess(project, contribution) {
      if (isFromOutside(contribution) !== fromOutside) return undefined;
      if (!isReadyToProve(project, contribution)) return findGoAheadWait(project, contribution);
      return (
        (await findContributionSandboxWait(project, contribution)) ?? {
          action: `prove ${shortCommit(contribution.head)}`,
        }
      );
    },
    run: prove,
  });
}

/** It lasts while the reviews are read again, or else each comment on the pull request would bring another notice. */
function findGoAheadWait(project: Project, contribution: ListedContribution): ContributionNeed {
  const { number, head, state } = contribution;
  if (proofStage(contribution) !== "needs_go_ahead" || state !== "open") return undefined;
  if (!wantsProof(project, contribution) || lacksSandbox(project, contribution)) return undefined;
  return {
    kind: "follow_up",
    on: "a maintainer",
    why: `pull request ${number} needs a go-ahead before its code runs: read ${shortCommit(head)}, and approve it in a review`,
    operation: "contribution prove",
    input: { pull: number, head },
  };
}

async function findContributionSandboxWait(
  project: Project,
  contribution: ListedContribution,
): Promise<ContributionNeed> {
  const { number: pull, state } = contribution;
  const isRefused = lacksSandbox(project, contribution);
  if (!isRefused && !(await project.sandbox()).missing) return undefined;
  const next = { operation: "contribution show", input: { pull } } as const;
  const lack = isRefused ? "hearsay.yaml says `sandbox: none`." : await findSandboxLack(project, "reviewer");
  if (!lack) return { kind: "worker", on: "a worker with a sandbox", why: "this machine has none", ...next };
  const why = `pull request ${pull} is not proven, because there is no sandbox for its code. ${lack}`;
  return { kind: state === "merged" ? "worker" : "follow_up", on: "an owner", why, ...next };
}

export async function orderFor(project: Project, contribution: ListedContribution): Promise<ProofOrder> {
  const target = await targetFor(project, contribution);
  return { base: contribution.base ?? target, head: contribution.head, target, kind: claimOf(contribution) };
}

async function prove(context: Leased, contribution: ListedContribution): Promise<string> {
  // Another machine may have examined it.
  await openForgeRepository(context).forge.fetchCommit(contribution.head);
  const proveCode = contribution.trust === "writer" ? proveWritersCode : proveStrangersCode;
  const proof = await proveCode(context, await orderFor(context, contribution));
  await saveProof(context, contribution, proof);
  const codes = proof.reasons.map(({ code }) => code).join(", ");
  return `${shortCommit(proof.head)} is ${proof.verdict === "pass" ? "proven" : `not proven: ${codes}`}`;
}

/** Its reasons go into a comment. Only the end of each log is kept, since `retention` covers tasks alone. */
export async function saveProof({ store }: Project, contribution: ListedContribution, proof: Proof): Promise<void> {
  const reasons = await Promise.all(
    proof.reasons.map(async (each) => ({ ...each, message: await redact(each.message) })),
  );
  const checks = proof.checks.map((check) => ({ ...check, log: lastLines(check.log, LOG_LINES) }));
  const changes = { proof: { ...proof, reasons, checks }, verdict: proof.verdict, proven_at: store.now() };
  await store.transaction((tx) => updateContribution(tx, contribution, changes));
}
