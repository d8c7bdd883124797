import { INBOX_STATES, SET_ASIDE_STATES } from "../../core/lifecycle.ts";
import type { Tracker, TrackerIssue } from "../../core/ports/tracker.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Actor } from "../../core/roles.ts";
import { isSwitchedOff, waitAtDoor } from "../../domain/outward/door.ts";
import { keepComment } from "../../domain/outward/kept-comments.ts";
import { findWriter, openTracker } from "../../domain/outward/tracker.ts";
import { Tries } from "../../domain/polling.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { issueKeyOf } from "../../stages/grouping/confirmed-duplicates.ts";
import { closeIfSettled, findOpenTask } from "../../stages/grouping/sync-cluster.ts";
import { type CloseMeaning, readCloseMeaning } from "../../stages/tracker/commands/closes.ts";
import { CLOSE_PREFIX, CLOSES_STEP } from "../../stages/tracker/commands/polls.ts";
import { explainRefusal } from "../../stages/tracker/commands/refusal.ts";
import { getCluster } from "../../store/clusters.ts";
import { clearHistorical } from "../../store/signals/intake.ts";
import { getSignal } from "../../store/signals/read.ts";
import { getTask } from "../../store/tasks.ts";
import { dropClose, listUnreadCloses, markCloseRead } from "../../store/tracker-closes.ts";
import { wasClosedByHearsay } from "../../store/tracker-issues.ts";
import { trackerSince } from "../../store/tracker-switch.ts";
import type { Session } from "../session.ts";
import { clearedFor, requireCleared } from "./access.ts";
import { markDuplicate, requireProblemOfOriginal } from "./duplicates.ts";
import { performAs } from "./perform.ts";

interface Close {
  tracker: Tracker;
  issue: TrackerIssue;
  meaning: CloseMeaning;
  writer: Actor;
}

/** The step that turns closing an issue as a duplicate, or as not planned, into a decision of whoever closed it. */
export function followCloses(session: Session, watch: boolean): Step {
  const tries = new Tries(watch);
  const startedAt = session.clock().toISOString();
  return {
    name: CLOSES_STEP,
    role: "triager",
    permission: "decide",
    async survey(project) {
      // With the switch off, what is left is settled as any close is.
      if (!isSwitchedOff(project.config, "track") && (await waitAtDoor(project, "track"))) return [];
      return (await listUnreadCloses(project.store.db))
        .map(({ signal_id, source_id }) => ({
          subject: CLOSE_PREFIX + signal_id,
          action: `read why #${source_id} was closed`,
        }))
        .filter(({ subject }) => tries.isDue(project, subject));
    },
    async run(context, subject) {
      const message = await tries.run(context, subject, async () => {
        const report = await getSignal(context.store.db, subject.slice(CLOSE_PREFIX.length));
        const close = await readClose(context, report, startedAt);
        const message = close ? await decide(session, context, report, close) : "";
        await settle(context, report, close !== undefined);
        return message;
      });
      // Only a failure has to wait. The issue may be closed again in a moment.
      tries.forget(subject);
      return message;
    },
  };
}

/** Undefined unless someone who may write closed it after the switch came on, and meant something by that. */
async function readClose(context: Leased, report: Signal, startedAt: string): Promise<Close | undefined> {
  const { db } = context.store;
  const key = issueKeyOf(report);
  const tracker = openTracker(context, { source: key.source, scope: key.source_scope });
  const since = tracker && !isSwitchedOff(context.config, "track") && (await trackerSince(db, tracker));
  if (!tracker || !since || !report.cluster_id || (await wasClosedByHearsay(db, key))) return undefined;
  const issue = await tracker.readIssue(key.number);
  const { by, at = since.forge_time } = issue?.closed ?? {};
  // The forge counts in seconds. A close in the very second of the switch came first if this run recorded the switch.
  const isHistory = at < since.forge_time || (at === since.forge_time && since.at >= startedAt);
  const meaning = issue && by && !isHistory && (await readCloseMeaning(db, tracker, report, issue));
  const writer = meaning && (await findWriter(context, tracker, by));
  return writer ? { tracker, issue, meaning, writer } : undefined;
}

/** Every part of it does no harm when it is repeated. A refusal is said on the issue, or the two would drift apart. */
async function decide(session: Session, context: Leased, report: Signal, close: Close): Promise<string> {
  const { store } = context;
  const { tracker, issue, meaning, writer } = close;
  const problem = await getCluster(store.db, report.cluster_id ?? "");
  const actor = clearedFor(writer, { report, problem });
  const acting = { project: context, actor, perform: performAs(session, context, actor) };
  const name = `${tracker.scope}#${issue.number}`;

  async function cancelWork({ cluster_id }: Cluster, reason: string): Promise<void> {
    const open = await findOpenTask(store.db, cluster_id);
    if (open && !(await getTask(store.db, open.task_id)).landed)
      await acting.perform("task cancel", { task_id: open.task_id, reason });
  }

  try {
    await requireCleared(context, actor, { report, problem });
    if (meaning.as === "duplicate") {
      const original = await requireProblemOfOriginal(acting, issueKeyOf(report), meaning.original);
      if (original.cluster_id !== problem.cluster_id && (await findOpenTask(store.db, original.cluster_id)))
        await cancelWork(problem, `${name} was closed as a duplicate.`);
      // It was closed before Hearsay first saw it, but its reporter still has to hear of the fix.
      if (report.historical) await store.transaction((tx) => clearHistorical(tx, report));
      await markDuplicate(acting, issueKeyOf(report), meaning.original);
      return `${actor.id} closed ${name} as a duplicate of #${meaning.original}`;
    }
    if (report.historical) return "";
    const reason = `${name} was closed as not planned.`;
    await cancelWork(problem, reason);
    const { cluster_id, status } = await getCluster(store.db, problem.cluster_id);
    if (status === "rejected" || ![...INBOX_STATES, ...SET_ASIDE_STATES].includes(status)) return "";
    await acting.perform("triage", { cluster_id, decision: "reject", reason });
    return `${actor.id} closed ${name} as not planned`;
  } catch (error) {
    const why = explainRefusal(error);
    if (!why) throw error;
    const what = meaning.as === "duplicate" ? "merged with another" : "rejected";
    const body = `This issue is closed, but in Hearsay its problem is not ${what}. ${why}`;
    if (problem.critical !== "security" && !issue.isLocked)
      await keepComment(context, tracker, { number: issue.number, key: "closing", body });
    return `closing ${name} decided nothing. ${why}`;
  }
}

/** A rejected problem stays rejected. Any other is closed if nothing of it is open, as it is with the switch off. */
function settle({ store }: Leased, { signal_id }: Signal, wasMeant: boolean): Promise<void> {
  return store.transaction(async (tx) => {
    await (wasMeant ? dropClose : markCloseRead)(tx, signal_id);
    const { cluster_id, status } = await getSignal(tx, signal_id);
    if (cluster_id && !(wasMeant && status === "rejected")) await closeIfSettled(tx, cluster_id, store.now(), []);
  });
}
