import { type Proposal, type Proposed, TriageAnswer } from "../../../core/records/proposal.ts";
import type { Visibility } from "../../../core/records/signal.ts";
import type { Actor } from "../../../core/roles.ts";
import { askModel, modelPause } from "../../../domain/models/ask.ts";
import { autoApprover } from "../../../domain/outward/door.ts";
import type { Project } from "../../../domain/project.ts";
import { addProposal, updateProposal } from "../../../store/proposals.ts";
import type { Db } from "../../../store/schema.ts";
import { newId } from "../../../system/ids.ts";
import { prepareDecision, type TriageResult } from "../decide.ts";
import { listAnswerFaults } from "./answer-checks.ts";
import { buildTriageBrief, type TriageBrief } from "./brief.ts";
import { applyLimits } from "./limits.ts";
import { fingerprintOf, isUndecided, type Problem, readProblem } from "./problem.ts";
import { MODEL_TRIAGER, toTriageRequest, withSafeQuestion } from "./to-request.ts";

type Outcome = Pick<Proposal, "status" | "model" | "cost_usd" | "proposed" | "note">;

/** Asks about one problem, records the answer, and acts on it if it may. Says what happened. */
export async function triageProblem(project: Project, problem: Problem, clearance: Visibility): Promise<string> {
  const brief = await buildTriageBrief(project, problem, clearance);
  return (await recordOutcome(project, brief, await askForDecision(project, brief), MODEL_TRIAGER)).message;
}

/** Stores an answer as a proposal, and makes it the decision of `author` where nobody has to read it first. */
export async function recordOutcome(
  project: Project,
  brief: TriageBrief,
  outcome: Outcome,
  author: Actor,
): Promise<{ proposal_id: string; message: string }> {
  const { problem } = brief;
  const { cluster_id } = problem.cluster;
  const { proposed, model } = outcome;
  const proposal_id = newId("p");
  const mayAct = proposed?.held.length === 0 && autoApprover(project.config, "decide") !== null;
  const act =
    mayAct && (await prepareAutoDecision(project, author, brief, proposed, { proposal_id, model: model ?? "" }));

  const message = await project.store.transaction(async (tx) => {
    // Deciding, editing and erasing take no lease, and the model may have taken minutes.
    const current = await readProblem(tx, cluster_id);
    const read = brief.signals.map(({ signal_id }) => signal_id);
    const footing = fingerprintOf(problem, read);
    const isStale = !isUndecided(current) || fingerprintOf(current, read) !== footing || (act && current.isUnsettled);
    const kept: Outcome = isStale ? { ...outcome, status: "superseded", proposed: null, note: null } : outcome;
    const fingerprint = isStale ? "" : fingerprintOf(problem);
    const origin = { proposal_id, cluster_id, lessons: brief.lessons, created_at: project.store.now() };
    await addProposal(tx, { ...kept, ...origin, fingerprint, footing }, read);

    if (isStale) return `${cluster_id} changed while the model read it`;
    if (!proposed) return `${cluster_id} is left for a person: ${outcome.note}`;
    if (!act) return `${cluster_id}: the model's proposal to ${proposed.decision} waits as ${proposal_id}`;
    const { decision_id, status } = await act(tx);
    await updateProposal(tx, proposal_id, { status: "applied", decision_id, settled_by: author.id });
    return `${cluster_id} is now ${status}, by the model's decision ${proposal_id}`;
  });
  return { proposal_id, message };
}

async function askForDecision(project: Project, brief: TriageBrief): Promise<Outcome> {
  const { instructions, data, visibility, signals } = brief;
  const signal_ids = signals.map(({ signal_id }) => signal_id);
  const result = await askModel(project, {
    purpose: "triage",
    instructions,
    data,
    visibility,
    signal_ids,
    schema: TriageAnswer,
  });
  if (result.outcome === "answered") {
    const { answer, model, cost_usd } = result;
    const faults = listAnswerFaults(answer, brief);
    if (faults.length > 0) return { status: "invalid", model, cost_usd, proposed: null, note: faults.join("; ") };
    return { status: "waiting", model, cost_usd, proposed: applyLimits(answer, brief, project.config), note: null };
  }
  if (result.outcome === "invalid")
    return { status: "invalid", model: null, cost_usd: null, proposed: null, note: result.reason };
  throw modelPause(project, result);
}

/** Prepares a decision that takes effect before any person has read it. */
async function prepareAutoDecision(
  project: Project,
  author: Actor,
  { problem, precedents, signals, lessons }: TriageBrief,
  proposed: Proposed,
  by: { proposal_id: string; model: string },
): Promise<(tx: Db) => Promise<TriageResult>> {
  const request = await withSafeQuestion(project.store.db, toTriageRequest(proposed, problem), signals);
  const bounded = {
    ...request,
    owner: proposed.owner,
    // The goal may become a commit's subject and a pull request's title, so the model's own is not used.
    goal: `${request.kind === "bug" ? "Fix" : "Implement"} ${request.cluster_id}`,
    exclude: [...request.exclude, ...precedents.flatMap(({ paths }) => paths)],
  };
  const delegated = { paths: project.config.triage.paths };
  return prepareDecision(project, author, bounded, { by, links: proposed.answer.links, lessons, delegated });
}
