import { invalid, refused } from "../../../core/errors.ts";
import { illegalMove } from "../../../core/lifecycle.ts";
import type { TriageAnswer } from "../../../core/records/proposal.ts";
import { isReport, mayReach, type Visibility } from "../../../core/records/signal.ts";
import { requireOpenDoor } from "../../../domain/outward/door.ts";
import type { Project } from "../../../domain/project.ts";
import type { Leased } from "../../../domain/step.ts";
import { getCluster } from "../../../store/clusters.ts";
import { latestProposal } from "../../../store/proposals.ts";
import { answeredToday, isDelegated, limitsOfModel, requireAnswerLeft } from "../limits.ts";
import { listAnswerFaults } from "./answer-checks.ts";
import { recordOutcome } from "./ask.ts";
import { buildTriageBrief, type TriageBrief } from "./brief.ts";
import { applyLimits } from "./limits.ts";
import { fingerprintOf, isUndecided, readProblem } from "./problem.ts";
import { type ProposalView, showProposal } from "./proposals.ts";
import { DAILY_PER_PROBLEM } from "./step.ts";

const BY_A_PERSON = "Leave it for a person, and take another problem from the inbox.";

/** What `models.triage` would be told about a problem, for an agent that asks by itself. */
export async function briefTriager(project: Project, id: string, clearance: Visibility): Promise<TriageBrief> {
  const { config, store } = project;
  await requireOpenDoor(project, store.db, "decide");
  const { cluster_id, status, kind } = await getCluster(store.db, id);
  const problem = await readProblem(store.db, cluster_id);
  if (!problem.signals.some((signal) => isReport(signal) && mayReach(signal.visibility, clearance)))
    throw refused("not_cleared", `${id} has no report that a clearance of ${clearance} may read.`, BY_A_PERSON);
  if (!isUndecided(problem)) throw illegalMove(cluster_id, status, "be decided by an agent", BY_A_PERSON);
  if (!isDelegated(problem.cluster, limitsOfModel(config)))
    throw refused("not_delegated", `${cluster_id} is a ${kind}, which triage.kinds does not delegate.`, BY_A_PERSON);
  if (problem.isUnsettled)
    throw refused(
      "unsettled",
      `${cluster_id} has text that is not yet screened.`,
      "Try again after `hearsay run --once`.",
    );
  const latest = await latestProposal(store.db, cluster_id);
  if (latest?.status === "dismissed" && latest.fingerprint === fingerprintOf(problem))
    throw refused("dismissed", `A person dismissed ${latest.proposal_id}, and nothing has changed since.`, BY_A_PERSON);
  return buildTriageBrief(project, problem, clearance);
}

/** Holds an agent's answer to every check and limit that a model's is held to. */
export async function offerAnswer(
  context: Leased,
  id: string,
  answer: TriageAnswer,
  clearance: Visibility,
): Promise<ProposalView> {
  const { actor, config, store } = context;
  const brief = await briefTriager(context, id, clearance);
  await requireAllowance(context, brief.problem.cluster.cluster_id);
  const faults = listAnswerFaults(answer, brief);
  if (faults.length > 0) {
    throw invalid(
      "invalid_answer",
      `The answer was not recorded: ${faults.join("; ")}.`,
      `Correct it against \`hearsay proposal brief ${id}\`, and send it again.`,
    );
  }
  const proposed = applyLimits(answer, brief, config);
  const outcome = { status: "waiting", model: actor.id, cost_usd: null, proposed, note: null } as const;
  const { proposal_id } = await recordOutcome(context, brief, outcome, { id: actor.id, roles: ["triager"] });
  const { request: _, ...proposal } = await showProposal(store.db, proposal_id);
  return proposal;
}

async function requireAllowance(project: Project, cluster_id: string): Promise<void> {
  const asked = await answeredToday(project, project.store.db);
  requireAnswerLeft(limitsOfModel(project.config).daily, asked);
  if (asked.filter((id) => id === cluster_id).length >= DAILY_PER_PROBLEM)
    throw refused("daily_limit", `${cluster_id} has had ${DAILY_PER_PROBLEM} proposals today.`, BY_A_PERSON);
}
