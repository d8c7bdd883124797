import { refused } from "../../core/errors.ts";
import type { Fact, OutboxItem, ReleasedFact } from "../../core/records/outbox.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";
import { shortCommit } from "../../core/text.ts";
import { getCluster } from "../../store/clusters.ts";
import { getOutboxItem } from "../../store/outbox.ts";
import { getSignal } from "../../store/signals/read.ts";
import { getTask } from "../../store/tasks.ts";
import { findFixInEffect, findRecurrences } from "../problems/recurrences.ts";
import type { Project } from "../project.ts";
import { threadKey } from "../reports/threads.ts";
import { findTagChange, locateFix } from "../tasks/landing.ts";

/** Says why a message is no longer true, or nothing if it is. */
export type FactCheck = (item: OutboxItem) => Promise<string | undefined>;

/** Make a new one for each look: it asks git about each release only once, however many messages name it. */
export function factCheck(project: Project): FactCheck {
  const { db } = project.store;
  const releases = new Map<string, Promise<string | undefined>>();

  function check(fact: Fact, reader: Signal): Promise<string | undefined> {
    if (fact.fact !== "released") return findChangeToReport(project, fact, reader);
    const key = JSON.stringify(fact);
    const answer = releases.get(key) ?? findChangeToRelease(project, fact);
    releases.set(key, answer);
    return answer;
  }

  return async ({ body, task_id, signal_id, asserts }) => {
    if (body === "") return "its text was erased";
    if (task_id && (await getTask(db, task_id)).ended_at) return `${task_id} has ended`;
    const reader = await getSignal(db, signal_id);
    for (const fact of asserts) {
      const why = await check(fact, reader);
      if (why) return why;
    }
    return undefined;
  };
}

/** The last look before a post. It reads the item again, since its text may have been erased on the way. */
export async function requireTrue(project: Project, outbox_id: string): Promise<void> {
  const why = await factCheck(project)(await getOutboxItem(project.store.db, outbox_id));
  if (why) throw refused("no_longer_true", `${outbox_id} is no longer true: ${why}.`, "The next run withdraws it.");
}

export function releasedFact(fix: { task_id: string; release: string; release_commit: string | null }): ReleasedFact {
  return { fact: "released", task_id: fix.task_id, tag: fix.release, commit: fix.release_commit };
}

async function findChangeToRelease(project: Project, fact: ReleasedFact): Promise<string | undefined> {
  const inGit = await findChangeInGit(project, fact);
  if (inGit) return inGit;
  const fix = await findFixInEffect(project.store.db, fact.task_id);
  return fix?.release === fact.tag ? undefined : `the fix of ${fact.task_id} in ${fact.tag} no longer stands`;
}

/** Ask this before drafting, or the draft would only be withdrawn and drafted again. */
export async function findChangeInGit(project: Project, fact: ReleasedFact): Promise<string | undefined> {
  const change = await findTagChange(project, fact.tag, fact.commit);
  if (change) return change;
  const fix = await locateFix(project, await getTask(project.store.db, fact.task_id));
  return fix?.is === "reverted" ? `${shortCommit(fix.commit)} reverted the fix` : undefined;
}

async function findChangeToReport(
  { store: { db } }: Project,
  fact: Exclude<Fact, ReleasedFact>,
  reader: Signal,
): Promise<string | undefined> {
  const { signal_id, cluster_id: home } = reader;
  if (!home || !isReport(reader)) return `${signal_id} no longer counts as a report`;
  if (fact.fact === "older_version") {
    const [recurrence] = await findRecurrences(db, home);
    const isBehind =
      recurrence?.fix.task_id === fact.task_id &&
      recurrence.behind.some((other) => threadKey(other) === threadKey(reader));
    return isBehind ? undefined : `${signal_id} no longer looks like a fixed problem on an old version`;
  }
  const { cluster_id, status } = await getCluster(db, fact.cluster_id);
  if (cluster_id !== home) return `${signal_id} is no longer part of ${cluster_id}`;
  return fact.fact === "needs_evidence" && status !== "needs_evidence" ? `${cluster_id} is now ${status}` : undefined;
}
