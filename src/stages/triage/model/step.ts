import { isReport, mayReach, type Visibility } from "../../../core/records/signal.ts";
import { count } from "../../../core/text.ts";
import { modelClearance, modelObstacle } from "../../../domain/models/access.ts";
import { isSwitchedOff } from "../../../domain/outward/door.ts";
import type { Project } from "../../../domain/project.ts";
import type { Pending, Step, Waiting } from "../../../domain/step.ts";
import { inboxClusters } from "../../../store/clusters.ts";
import { latestProposal } from "../../../store/proposals.ts";
import { answeredToday, isDelegated, limitsOfModel } from "../limits.ts";
import { triageProblem } from "./ask.ts";
import { fingerprintOf, type Problem, readProblem, stillWaits } from "./problem.ts";
import { listProposals } from "./proposals.ts";

/** One subject for all problems: one call at a time keeps the daily count exact, and an outage is one failure. */
export const SUBJECT = "triage";
/** So that one busy thread cannot use up the day's calls. */
export const DAILY_PER_PROBLEM = 3;

const FOR_A_TRIAGER = { kind: "follow_up", on: "a triager" } as const;

interface Queue {
  next?: { problem: Problem; clearance: Visibility; number: number };
  waiting: Waiting[];
}

/** Has `models.triage` write the decision for each problem at the top of the inbox. */
export const triageStep: Step = {
  name: "triage",
  role: "triager",
  permission: "decide",
  async survey(project, subject) {
    if (subject !== undefined && subject !== SUBJECT) return [];
    const { next, waiting } = await readQueue(project);
    const pending: Pending[] = [...(await waitingProposals(project)), ...waiting];
    if (!next) return pending;
    const obstacle = await modelObstacle(project, "triage");
    if (obstacle) return [...pending, { subject: SUBJECT, ...obstacle.wait }];
    const share = `${next.number} of ${limitsOfModel(project.config).daily} today`;
    return [
      { subject: SUBJECT, action: `ask the model to decide on ${next.problem.cluster.cluster_id} (${share})` },
      ...pending,
    ];
  },
  async run(context) {
    const { next } = await readQueue(context);
    return next ? triageProblem(context, next.problem, next.clearance) : "";
  },
};

async function waitingProposals({ store }: Project): Promise<Waiting[]> {
  return (await listProposals(store.db, {})).map(({ cluster_id, proposal_id, proposed }) => ({
    subject: cluster_id,
    kind: "proposal",
    on: "a triager",
    why: `the model's proposal is to ${proposed?.decision}`,
    operation: "proposal show",
    input: { proposal_id },
  }));
}

async function readQueue(project: Project): Promise<Queue> {
  const { config, store } = project;
  const queue: Queue = { waiting: [] };
  const clearance = modelClearance(project, "triage");
  if (!clearance || isSwitchedOff(config, "decide")) return queue;
  const limits = limitsOfModel(config);
  const asked = await answeredToday(project, store.db);
  const left = { uncleared: 0, capped: 0 };
  for (const cluster of await inboxClusters(store.db).limit(config.triage.top).execute()) {
    if (!isDelegated(cluster, limits)) continue;
    const { cluster_id } = cluster;
    const problem = await readProblem(store.db, cluster_id);
    const reports = problem.signals.filter(isReport);
    if (problem.isUnsettled || reports.length === 0) continue;
    const latest = await latestProposal(store.db, cluster_id);
    if (latest && (await stillWaits(store.db, latest, problem))) continue;
    if (latest?.fingerprint === fingerprintOf(problem) && latest.status !== "superseded") {
      const why = `the model's answer was invalid: ${latest.note}`;
      if (latest.status === "invalid")
        queue.waiting.push({
          subject: cluster_id,
          ...FOR_A_TRIAGER,
          why,
          operation: "cluster show",
          input: { cluster_id },
        });
    } else if (!reports.some(({ visibility }) => mayReach(visibility, clearance))) left.uncleared++;
    else if (asked.length >= limits.daily) left.capped++;
    else if (asked.filter((id) => id === cluster_id).length < DAILY_PER_PROBLEM)
      queue.next ??= { problem, clearance, number: asked.length + 1 };
  }
  const leave = (problems: number, why: string): void => {
    if (problems > 0)
      queue.waiting.push({
        subject: SUBJECT,
        ...FOR_A_TRIAGER,
        why: `${count(problems, "problem")} ${why}`,
        operation: "inbox",
        input: {},
      });
  };
  leave(left.uncleared, `with no report that models.triage may read: its clearance is ${clearance}`);
  leave(left.capped, `left for tomorrow: triage.daily is ${limits.daily}`);
  return queue;
}
