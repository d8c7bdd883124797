import { refused } from "../../../core/errors.ts";
import type { Proposal, Proposed } from "../../../core/records/proposal.ts";
import type { Actor } from "../../../core/roles.ts";
import type { Project } from "../../../domain/project.ts";
import { getCluster } from "../../../store/clusters.ts";
import { getProposal, type StoredProposal, signalsReadFor, updateProposal } from "../../../store/proposals.ts";
import type { Db } from "../../../store/schema.ts";
import { prepareDecision, type TriageResult } from "../decide.ts";
import type { TriageRequest } from "../request.ts";
import { fingerprintOf, type Problem, readProblem, stillWaits } from "./problem.ts";
import { toTriageRequest, withSafeQuestion } from "./to-request.ts";

export type ProposalView = Proposal & { title: string };

/** Those that wait or, with `all`, every one. Oldest first, which is the inbox's order when they were written. */
export async function listProposals(
  db: Db,
  { all, cluster, limit }: { all?: boolean; cluster?: string; limit?: number },
): Promise<ProposalView[]> {
  let query = db.selectFrom("proposals").selectAll().orderBy("sequence");
  if (cluster) query = query.where("cluster_id", "=", (await getCluster(db, cluster)).cluster_id);
  const views: ProposalView[] = [];
  for (const stored of await (all ? query : query.where("status", "=", "waiting")).execute()) {
    if (views.length === limit) break;
    const view = await viewOf(db, stored, await readProblem(db, stored.cluster_id));
    if (all || view.status === "waiting") views.push(view);
  }
  return views;
}

/** `request` is exactly what approving it would record. */
export async function showProposal(db: Db, id: string): Promise<ProposalView & { request: TriageRequest | null }> {
  const stored = await getProposal(db, id);
  const problem = await readProblem(db, stored.cluster_id);
  const request = stored.proposed && (await requestFor(db, stored.proposal_id, stored.proposed, problem));
  return { ...(await viewOf(db, stored, problem)), request };
}

/** The decision becomes the person's own. Its record still names the model. */
export async function approveProposal(project: Project, actor: Actor, id: string): Promise<TriageResult> {
  const { store } = project;
  const { proposal_id, proposed, model, problem, lessons } = await requireWaiting(store.db, id, "approved");
  const request = await requestFor(store.db, proposal_id, proposed, problem);
  const act = await prepareDecision(project, actor, request, {
    by: { proposal_id, model: model ?? "" },
    links: proposed.answer.links,
    lessons,
  });
  return store.transaction(async (tx) => {
    await requireWaiting(tx, proposal_id, "approved");
    const result = await act(tx);
    await updateProposal(tx, proposal_id, {
      status: "approved",
      decision_id: result.decision_id,
      settled_by: actor.id,
    });
    return result;
  });
}

export function dismissProposal({ store }: Project, actor: Actor, id: string, reason?: string): Promise<ProposalView> {
  return store.transaction(async (tx) => {
    const { proposal_id, problem } = await requireWaiting(tx, id, "dismissed");
    const dismissal = { status: "dismissed", note: reason ?? null, settled_by: actor.id } as const;
    // The person could see the reports that came while it waited, so those do not cause a new proposal.
    await updateProposal(tx, proposal_id, { ...dismissal, fingerprint: fingerprintOf(problem) });
    return viewOf(tx, await getProposal(tx, proposal_id), problem);
  });
}

async function requestFor(db: Db, proposal_id: string, proposed: Proposed, problem: Problem): Promise<TriageRequest> {
  const ids = await signalsReadFor(db, proposal_id);
  const read = problem.signals.filter(({ signal_id }) => ids.includes(signal_id));
  return withSafeQuestion(db, toTriageRequest(proposed, problem), read);
}

async function viewOf(db: Db, stored: StoredProposal, problem: Problem): Promise<ProposalView> {
  const { sequence: _sequence, fingerprint: _fingerprint, footing: _footing, ...proposal } = stored;
  const isOutdated = stored.status === "waiting" && !(await stillWaits(db, stored, problem));
  return { ...proposal, status: isOutdated ? "superseded" : stored.status, title: problem.cluster.title };
}

async function requireWaiting(
  db: Db,
  id: string,
  verb: string,
): Promise<Proposal & { proposed: Proposed; problem: Problem }> {
  const stored = await getProposal(db, id);
  const problem = await readProblem(db, stored.cluster_id);
  const { proposed, ...view } = await viewOf(db, stored, problem);
  if (view.status === "waiting" && proposed) return { ...view, proposed, problem };
  throw refused(
    "proposal_not_waiting",
    `${view.proposal_id} is ${view.status}, so it cannot be ${verb}.`,
    `\`hearsay cluster show ${view.cluster_id}\` shows the problem as it is now.`,
  );
}
