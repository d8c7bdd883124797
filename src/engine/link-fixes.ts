import { HearsayError } from "../core/errors.ts";
import { statesFrom } from "../core/lifecycle.ts";
import { mayRun } from "../core/records/contribution.ts";
import type { Contract } from "../core/records/task.ts";
import type { Actor } from "../core/roles.ts";
import { shortCommit } from "../core/text.ts";
import type { Project } from "../domain/project.ts";
import type { Leased, Step } from "../domain/step.ts";
import { isUnread } from "../stages/contributions/examine.ts";
import { wantsProof } from "../stages/contributions/followed.ts";
import { openForgeRepository } from "../stages/contributions/forge.ts";
import { lacksSandbox } from "../stages/contributions/prove.ts";
import { contributionStep } from "../stages/contributions/step.ts";
import { openForLink, recordLink } from "../stages/release/link.ts";
import { listLinkOffers, revisionOfPull } from "../stages/release/link-offers.ts";
import { readMergedFix } from "../stages/release/merged-fix.ts";
import { decide } from "../stages/triage/decide.ts";
import { TriageRequest } from "../stages/triage/request.ts";
import { getCluster } from "../store/clusters.ts";
import { type ListedContribution, updateContribution } from "../store/contributions.ts";
import { clearFailures } from "../store/step-failures.ts";
import type { Transact } from "../store/store.ts";
import { getTask } from "../store/tasks.ts";

/** Makes a merged change the problem's fix, and gives its task. A problem that is not accepted yet is accepted by it. */
export async function linkFix(
  project: Project,
  actor: Actor,
  { cluster_id, revision, kind }: { cluster_id: string; revision: string; kind?: Contract["kind"] },
): Promise<string> {
  const { store } = project;
  const fix = await readMergedFix(project, revision);
  const name = shortCommit(fix.head);
  const acceptance = TriageRequest.parse({
    cluster_id,
    kind,
    decision: "accept",
    reason: `${name} is already merged as its fix.`,
    acceptance: [`The problem is gone in a release that has ${name}`],
  });

  // One transaction, so that no agent ever sees the task as accepted and starts on it.
  return store.transaction(async (tx) => {
    const cluster = await getCluster(tx, cluster_id);
    await openForLink(tx, { actor, store }, cluster, fix);
    const transaction: Transact = (work) => work(tx);
    if (!statesFrom("accepted", "review_pending").includes(cluster.status))
      await decide({ ...project, store: { ...store, transaction } }, actor, { ...acceptance, merged: fix.files });
    const task = await getTask(tx, cluster.cluster_id);
    await recordLink(tx, { actor, store }, task, fix);
    await clearFailures(tx, { subject: task.task_id });
    return task.task_id;
  });
}

/** Links a proven pull request in the name of the writer who merged it, to the issues that it closes. Any other stays on offer. */
export const linkContributionStep: Step = contributionStep({
  name: "link_pull",
  role: "releaser",
  permission: "release",
  assess(project, contribution) {
    if (!contribution.merge || contribution.link_tried) return undefined;
    const mayBeProven = isUnread(contribution) || (mayRun(contribution) && !lacksSandbox(project, contribution));
    return wantsProof(project, contribution) && mayBeProven ? undefined : { action: "link it, if it is proven" };
  },
  async run(context, contribution) {
    const outcome = await linkContribution(context, contribution);
    await context.store.transaction((tx) => updateContribution(tx, contribution, { link_tried: true }));
    return outcome;
  },
});

async function linkContribution(context: Leased, contribution: ListedContribution): Promise<string> {
  const { number, verdict, trust } = contribution;
  if (verdict !== "pass") return "it was merged unproven, so it is not linked unasked";
  const { forge, writer } = openForgeRepository(context);
  const pull = await forge.contributions.read(number);
  const merger = await writer(pull?.merged_by);
  if (!pull || !merger) return "no writer is known to have merged it, so it is not linked unasked";
  const revision = await revisionOfPull(context, number);
  // A writer's pull request may be merged before any run sees it open.
  const closes = trust === "writer" ? pull.closes.map(({ scope, issue }) => `${scope}#${issue}`) : contribution.closes;
  const outcomes: string[] = [];
  for (const { cluster_id, scope, issue } of await listLinkOffers(context, undefined, number)) {
    if (!closes.includes(`${scope}#${issue}`)) continue;
    try {
      const task_id = await linkFix(context, merger, { cluster_id, revision });
      outcomes.push(`it is linked as the fix of ${task_id}`);
    } catch (error) {
      if (!(error instanceof HearsayError) || error.kind === "blocked" || error.kind === "broken") throw error;
      if (error.code === "lease_lost") throw error;
      outcomes.push(`it is not linked to ${cluster_id}: ${error.message}`);
    }
  }
  return outcomes.join("; ") || "it closes no issue whose problem can take a fix";
}
