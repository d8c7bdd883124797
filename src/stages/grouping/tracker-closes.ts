import type { Config } from "../../core/config/config.ts";
import type { Signal } from "../../core/records/signal.ts";
import { issueOf } from "../../core/records/tracked-issue.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { findOriginal } from "../../domain/reports/duplicate-of.ts";
import { opensThread } from "../../domain/reports/threads.ts";
import { getCluster } from "../../store/clusters.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { findOpenerId, getSignal } from "../../store/signals/read.ts";
import { addClose, dropClose, markCloseUnread } from "../../store/tracker-closes.ts";
import { getTrackedIssue, updateTrackedIssue, wasClosedByHearsay } from "../../store/tracker-issues.ts";
import { listSwitchedOn, trackerSince } from "../../store/tracker-switch.ts";
import { issueKeyOf, listToSeparate } from "./confirmed-duplicates.ts";
import type { Indexed } from "./documents.ts";
import { splitCluster } from "./regroup.ts";
import { reopenWithSource } from "./sync-cluster.ts";

const TAKEN_BACK = "The issue was reopened at the tracker.";

/** What one batch of signals shows of issues being closed and reopened, where `autonomy.tracker` is on. */
export class TrackerCloses {
  readonly #tx: Db;
  /** When the switch came on for each repository, by the forge's clock. */
  readonly #since: Map<string, string>;
  readonly #reopened = new Set<string>();

  private constructor(tx: Db, since: Map<string, string>) {
    this.#tx = tx;
    this.#since = since;
  }

  static async load(tx: Db, config: Config | undefined): Promise<TrackerCloses> {
    const since = new Map<string, string>();
    for (const repository of config && !isSwitchedOff(config, "track") ? await listSwitchedOn(tx) : []) {
      const { forge_time = "" } = (await trackerSince(tx, repository)) ?? {};
      since.set(`${repository.source}:${repository.scope}`, forge_time);
    }
    return new TrackerCloses(tx, since);
  }

  /** Queues a close, so that the forge is asked whether it was a decision. Until then its problem is not closed. */
  async note({ signal, previousState }: Indexed): Promise<void> {
    const since = this.#switchedAt(signal);
    if (since === undefined) return;
    const { signal_id, source_state, created_at } = signal;
    if (!opensThread(signal)) {
      const opener = findOriginal(signal.verbatim_excerpt) && (await findOpenerId(this.#tx, signal));
      if (opener) await markCloseUnread(this.#tx, opener);
    } else if (source_state === "open") {
      if (previousState === "closed") await dropClose(this.#tx, signal_id);
    } else if (previousState === "closed") await markCloseUnread(this.#tx, signal_id);
    else if (previousState === "open" || created_at >= since) {
      if (!(await wasClosedByHearsay(this.#tx, issueKeyOf(signal)))) await addClose(this.#tx, signal_id);
    }
  }

  /** Whether Hearsay closed the post's issue, which settles nothing. On Gitea a comment has its issue's state. */
  async isOwn(signal: Signal): Promise<boolean> {
    const issue = issueOf({ ...signal, source_id: signal.thread });
    return issue !== undefined && wasClosedByHearsay(this.#tx, issue);
  }

  /** Says whether the reopening takes back a decision, in which case it reopens nothing else. */
  async noteReopening(signal: Signal, cluster_id: string): Promise<boolean> {
    const issue = issueOf(signal);
    if (!issue) return false;
    const { closure, duplicate_of } = await getTrackedIssue(this.#tx, issue);
    if (closure === "closed") await updateTrackedIssue(this.#tx, issue, { closure: "kept_open" });
    if (this.#switchedAt(signal) === undefined) return false;
    if (duplicate_of === null && (await getCluster(this.#tx, cluster_id)).status !== "rejected") return false;
    this.#reopened.add(signal.signal_id);
    return true;
  }

  /** Call it once the batch's signals are stored, since a split moves some of them. */
  async takeBackDecisions(at: string): Promise<void> {
    const tx = this.#tx;
    const by = { actor: "hearsay", at, reason: TAKEN_BACK };
    for (const signal_id of this.#reopened) {
      const report = await getSignal(tx, signal_id);
      const leaving = await listToSeparate(tx, report);
      if (report.cluster_id && leaving.length > 0) await splitCluster(tx, report.cluster_id, leaving, by);
      await updateTrackedIssue(tx, issueKeyOf(report), { duplicate_of: null });
      const { cluster_id, status } = await getSignal(tx, signal_id);
      if (!cluster_id) continue;
      if (status === "rejected") await moveCluster(tx, { cluster_id, to: "triaged", ...by, evidence: [signal_id] });
      else await reopenWithSource(tx, cluster_id, signal_id, at);
    }
  }

  #switchedAt(signal: Signal): string | undefined {
    // A GitHub discussion has the same scope as the issues.
    const issue = issueOf({ ...signal, source_id: signal.thread });
    return issue && this.#since.get(`${issue.source}:${issue.source_scope}`);
  }
}
