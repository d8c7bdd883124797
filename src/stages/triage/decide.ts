import { targetRef } from "../../adapters/forges/git/refs.ts";
import { BadInput, invalid } from "../../core/errors.ts";
import { INBOX_STATES, illegalMove, SET_ASIDE_STATES, type State, WORK_STATES } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import { type Decision, STATE_AFTER } from "../../core/records/decision.ts";
import type { OutboxIntent } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Contract } from "../../core/records/task.ts";
import { type Actor, authorize } from "../../core/roles.ts";
import { autoApprover, isSwitchedOff } from "../../domain/outward/door.ts";
import { loadWording } from "../../domain/outward/templates.ts";
import { requireProblemAsSeen } from "../../domain/problems/state-tag.ts";
import type { Project } from "../../domain/project.ts";
import { whomToAsk } from "../../domain/reports/threads.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { attemptsAtProblem } from "../../store/attempts.ts";
import { getCluster } from "../../store/clusters.ts";
import { addDecision, getDecision, latestDecision } from "../../store/decisions.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { createTask, getTask } from "../../store/tasks.ts";
import { queueBeforeFirstRun } from "../../store/tracker-queue.ts";
import { newId } from "../../system/ids.ts";
import { type Asked, answeredToday, limitsOf, requireAnswerLeft, requireWithinLimits, riskLevelOf } from "./limits.ts";
import { writeAssessment, writeContract } from "./records.ts";
import type { Drafting, TriageRequest } from "./request.ts";
import { buildReviewTrigger } from "./review-trigger.ts";

export interface TriageResult extends Decision {
  status: State;
  task_id: string | null;
  contract: Contract | null;
  /** Attempts made under the problem's earlier tasks, which count against this one's budget. */
  attempts_used: number;
  question: string | null;
}

/** Records a decision, with the task or the question that follows from it, in one transaction. */
export async function decide(project: Project, actor: Actor, request: TriageRequest): Promise<TriageResult> {
  return project.store.transaction(await prepareDecision(project, actor, request));
}

export function requireAcceptance({ decision, acceptance }: Pick<TriageRequest, "decision" | "acceptance">): void {
  if (decision !== "accept" || acceptance.length > 0) return;
  throw invalid(
    "acceptance_missing",
    "Accepting a problem takes at least one acceptance case.",
    'Say what must be true once it is fixed: `acceptance` "The theme is the same after a restart".',
    { field: "acceptance" },
  );
}

export function checkTellReporter({ decision, tell_reporter }: { decision: string; tell_reporter?: string }): void {
  if (tell_reporter === undefined || decision === "reject" || decision === "defer") return;
  throw new BadInput("`tell_reporter` goes only with `decision` reject or defer.", "tell_reporter");
}

/** Reads what a decision needs from git, and returns the part that runs in the caller's transaction. */
export async function prepareDecision(
  project: Project,
  actor: Actor,
  request: TriageRequest,
  drafting?: Drafting,
): Promise<(tx: Db) => Promise<TriageResult>> {
  const { store, config, git } = project;
  requireAcceptance(request);
  checkTellReporter(request);
  const base = (await git.findCommit(targetRef(config))) ?? null;
  const ask = request.decision === "investigate" ? await questionWriter(project, request) : undefined;
  const review_trigger = await buildReviewTrigger(project, request);
  // Anyone may pass a problem on, or one that is beyond their limits would have no way forward.
  const limits = request.decision === "escalate" ? {} : limitsOf(actor, config);
  const defaultOwner = request.decision === "escalate" ? config.triage.owner : undefined;
  const daily = drafting ? undefined : limits.daily;
  const delegated = drafting?.delegated ?? (limits.paths && { paths: limits.paths, by: actor.id });

  return async (tx) => {
    const cluster = await getCluster(tx, request.cluster_id);
    const { cluster_id } = cluster;
    await requireProblemAsSeen(tx, cluster_id, request.seen);
    await requireUndecided(tx, actor, cluster);
    const signals = await signalsOf(tx, cluster_id);
    const kind = request.kind ?? (cluster.kind === "feature_request" ? "feature" : "bug");
    requireWithinLimits(limits, cluster, askedBy(request, kind));
    if (daily) requireAnswerLeft(daily, await answeredToday(project, tx));
    const decision: Decision = {
      decision_id: newId("d"),
      cluster_id,
      decision: request.decision,
      reason: request.reason,
      assessment: { ...writeAssessment(request, kind, signals, drafting), ...(daily && { counted: true }) },
      review_trigger,
      lessons: drafting?.lessons ?? null,
      owner: (request.owner ?? defaultOwner)?.toLowerCase() ?? actor.id,
      decided_by: actor.id,
      decided_at: store.now(),
    };
    const move = { cluster_id, actor: actor.id, at: decision.decided_at, evidence: [decision.decision_id] };
    if (cluster.status !== "triaged")
      await moveCluster(tx, { ...move, to: "triaged", reason: "Taken up for a decision." });
    await addDecision(tx, decision);

    const contract =
      request.decision === "accept" ? writeContract(request, kind, base, config, limits, delegated) : null;
    const task_id = contract && (await createTask(tx, decision, contract));
    const intents = ask ? draftQuestion(project, decision, signals, ask) : [];
    const status = STATE_AFTER[request.decision];
    await moveCluster(tx, { ...move, to: status, reason: request.reason, intents });
    if (!isSwitchedOff(config, "track")) await queueBeforeFirstRun(tx, cluster_id);
    const attempts_used = (await attemptsAtProblem(tx, cluster_id)).length;
    return { ...decision, status, task_id, contract, attempts_used, question: intents[0]?.body ?? null };
  };
}

/** What a patch will change is not known yet, so the contract holds it to `triage.paths` later. */
function askedBy({ decision, merged, risk, attempts }: TriageRequest, kind: Contract["kind"]): Asked {
  if (decision !== "accept") return { kind };
  return merged ? { kind, paths: merged } : { kind, risk: riskLevelOf(risk), attempts };
}

async function requireUndecided(tx: Db, actor: Actor, { cluster_id, status, task_id }: Cluster): Promise<void> {
  if (![...INBOX_STATES, ...SET_ASIDE_STATES].includes(status)) {
    const first = WORK_STATES.includes(status) ? `task cancel ${task_id}` : `cluster reopen ${cluster_id}`;
    const hint =
      status === "released"
        ? `Its fix is released, and not yet verified: see \`hearsay task show ${task_id}\`.`
        : `To change the decision, run \`hearsay ${first}\` first.`;
    throw illegalMove(cluster_id, status, "be decided again", hint);
  }
  // An escalation is a question to one person, and only they or an owner may answer it.
  if (status === "escalated" && (await latestDecision(tx, cluster_id))?.owner !== actor.id)
    authorize(actor, "reverse_decision");
}

type Ask = (reporter: Signal) => string;

async function questionWriter(project: Project, { question }: TriageRequest): Promise<Ask> {
  if (question !== undefined) return () => question;
  const write = await loadWording(project);
  return (reporter) => write("question", reporter);
}

function draftQuestion({ config }: Project, decision: Decision, signals: Signal[], ask: Ask): OutboxIntent[] {
  const reporter = whomToAsk(signals);
  if (!reporter || isSwitchedOff(config, "reply")) return [];
  return [
    {
      kind: "question",
      idempotency_key: `question-${decision.decision_id}`,
      task_id: null,
      signal_id: reporter.signal_id,
      body: ask(reporter),
      asserts: [{ fact: "needs_evidence", cluster_id: decision.cluster_id }],
      // Nothing that a model set in motion goes out before a person has read it in the outbox.
      approved_by: decision.assessment.drafted ? null : autoApprover(config, "reply"),
    },
  ];
}

/** Sends an unmerged task back to triage. It needs no lease: ending the task revokes whichever one is held. */
export function cancelTask(project: Project, actor: Actor, task_id: string, reason: string): Promise<void> {
  const { store } = project;
  return store.transaction(async (tx) => {
    const task = await getTask(tx, task_id);
    await requireAllowed(project, task, "cancel", tx);
    if ((await getDecision(tx, task.decision_id)).owner !== actor.id) authorize(actor, "reverse_decision");
    await moveTask(tx, { actor, store }, task, "triaged", { reason: `Cancelled: ${reason}` });
  });
}
