import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type { Signal } from "../../core/records/signal.ts";
import { count } from "../../core/text.ts";
import type { Fix } from "../../domain/problems/recurrences.ts";
import type { Project } from "../../domain/project.ts";
import { findOriginal } from "../../domain/reports/duplicate-of.ts";
import { loadProduct, UNKNOWN_PRODUCT } from "../../domain/reports/product.ts";
import { opensThread, statesProblem } from "../../domain/reports/threads.ts";
import type { Step } from "../../domain/step.ts";
import { dropAnswer, saveAnswer } from "../../store/answers.ts";
import { FETCHING_ATTACHMENTS } from "../../store/attachments.ts";
import { departuresOf } from "../../store/departures.ts";
import { linkToFix, unlinkAnswer } from "../../store/follow-ups.ts";
import { outdateJoinWeights } from "../../store/join-weights.ts";
import { liveLeases } from "../../store/leases.ts";
import { countRows } from "../../store/measures.ts";
import type { Db, Departure } from "../../store/schema.ts";
import { isErased } from "../../store/signals/erase.ts";
import { queueFollowersForGrouping, recordLeaving, saveGrouping } from "../../store/signals/grouping.ts";
import { AWAITS_NEW_RULES, isProblemTouched } from "../../store/signals/outdated.ts";
import { outdateComparisons } from "../../store/vectors.ts";
import { AddedErrors } from "./added-errors.ts";
import { type Answer, classifyAnswer } from "./answers.ts";
import { followsAnotherProblem, standsAside } from "./chat-places.ts";
import { loadSubjectReader } from "./common-words.ts";
import { recordDeparture, returnToProblem } from "./departures.ts";
import { type Indexed, indexSignals, rebuildOutdated } from "./documents.ts";
import type { Weights } from "./joins/chance.ts";
import { chancesOf, Judge } from "./joins/judge.ts";
import { loadWeights } from "./joins/learning.ts";
import { candidatesAmong, earlierSimilar, scoreMatches, updateLaterSimilar } from "./matches.ts";
import {
  answeredThreads,
  findPlace,
  type Judged,
  type Placement,
  type Placing,
  placeAnswer,
  placeStillBroken,
} from "./placement.ts";
import { OutdatedPlaces } from "./regroup-outdated.ts";
import { retireIfEmpty } from "./retire.ts";
import { loadPostFinder, type PostFinder } from "./sent-posts.ts";
import { closeIfSettled, createCluster, refreshFacts, reopenUnsettled, reopenWithSource } from "./sync-cluster.ts";
import { TrackerCloses } from "./tracker-closes.ts";
import { openIndex, saveIndex, type WorkingIndex } from "./working-index.ts";

const BATCH_SIZE = 1000;
/** A batch of very long signals is cut short, to bound its memory. */
const BATCH_BYTES = 20_000_000;
/** Between batches: long enough for timers to fire, and for another process that waits to write to get its turn. */
const PAUSE_MS = 15;

// With the flag as a literal, both databases can use the partial index `signals_to_group`.
const IS_PENDING = sql<boolean>`needs_grouping = 1 and status <> 'observed' and not ${AWAITS_NEW_RULES}`;

/** An answer to Hearsay's post counts as a report, however short, and even under an issue that the fix closed. */
const COUNTS_AS_REPORT = { relevance: "relevant", historical: false } as const;

const NOWHERE = { cluster_id: null, cluster_reason: null } as const;

/** A backup that is grouped again after an erasure has no config. */
type Grouper = Pick<Project, "store" | "signal" | "progress"> &
  (Pick<Project, "config" | "root" | "git"> | { config?: undefined });

interface Batch extends Placing {
  at: string;
  findPost: PostFinder;
  /** Clusters whose facts are out of date, and those among them that may now have nothing open. */
  changed: Set<string>;
  maybeSettled: Set<string>;
  /** Clusters that chat messages leave, since their conversation has been judged anew. */
  revised: Set<string>;
  /** The places that these signals left earlier, by signal, and the signals that leave now, by cluster. */
  departures: Map<string, Departure>;
  departed: Map<string, string[]>;
  outdated: OutdatedPlaces;
  closes: TrackerCloses;
}

/**
 * Indexes, matches and places every new or changed signal, and says how many there were. Each batch is read and
 * written in one transaction and the index is checked before it is used again, so a crash or a second process does no harm.
 */
export async function groupPending(project: Grouper): Promise<number> {
  const { store } = project;
  const total = await countPending(store.db);
  if (total === 0) return 0;
  const read = await loadSubjectReader(store.db, project.config ? await loadProduct(project) : UNKNOWN_PRODUCT);
  let done = 0;
  let index: WorkingIndex | undefined;
  let learnt: { weights: Weights; done: number } | undefined;
  for (;;) {
    project.signal.throwIfAborted();
    const grouped = await store.transaction(async (tx) => {
      index = await openIndex(tx, index, read);
      if (await rebuildOutdated(tx, index)) return 0;
      // Every batch of a long history brings duplicate links, so it learns again only each time that it has doubled.
      if (!learnt || done >= 2 * learnt.done) learnt = { weights: await loadWeights(tx, read), done };
      return groupBatch(project, tx, index, learnt.weights);
    });
    if (grouped === "none left") break;
    done += grouped;
    project.progress({ message: "Grouping", done, total: Math.max(done, total) });
    await sleep(done < total ? PAUSE_MS : 0);
  }
  return done;
}

export const groupingStep: Step = {
  name: "group",
  role: "collector",
  permission: "collect",
  async survey({ store }) {
    const pending = await countPending(store.db);
    // A report is placed once, so it waits for the log that is on its way.
    if (pending > 0 && (await liveLeases(store.db, FETCHING_ATTACHMENTS)).length > 0) return [];
    return pending > 0 ? [{ subject: "grouping", action: `group ${count(pending, "signal")}` }] : [];
  },
  run: async (context) => `grouped ${count(await groupPending(context), "signal")}`,
};

function countPending(db: Db): Promise<number> {
  return countRows(db.selectFrom("signals").where(IS_PENDING));
}

async function nextSignals(tx: Db): Promise<Signal[]> {
  const pending = tx.selectFrom("signals").where(IS_PENDING).orderBy("created_at").orderBy("source_id");
  const sizes = await pending
    .select(sql<number>`octet_length(verbatim_excerpt)`.as("bytes"))
    .limit(BATCH_SIZE)
    .execute();
  let taken = 0;
  for (let bytes = 0; taken < sizes.length && bytes < BATCH_BYTES; taken++) bytes += sizes[taken]?.bytes ?? 0;
  return pending.selectAll().limit(taken).execute();
}

async function groupBatch(
  { store, config }: Grouper,
  tx: Db,
  index: WorkingIndex,
  weights: Weights,
): Promise<number | "none left"> {
  const signals = await nextSignals(tx);
  if (signals.length === 0) {
    await saveIndex(tx, index);
    return "none left";
  }
  const placing = { tx, answered: await answeredThreads(tx, signals) };
  const [at, findPost] = [store.now(), await loadPostFinder(tx, config?.project.timezone ?? "UTC")];
  const ids = signals.map(({ signal_id }) => signal_id);
  const departures = await departuresOf(tx, ids);
  const batch: Batch = {
    ...placing,
    at,
    findPost,
    changed: new Set(),
    maybeSettled: new Set(),
    revised: new Set(),
    departures,
    departed: new Map(),
    outdated: await OutdatedPlaces.load(tx, ids),
    closes: await TrackerCloses.load(tx, config),
  };
  const judge = new Judge(tx, index.read, weights);
  const addedErrors = new AddedErrors(judge, index.read);
  for (const indexed of await indexSignals(tx, index, signals)) {
    const { signal } = indexed;
    const matches = scoreMatches(indexed);
    const { signal_id, relevance, historical } = signal;
    const verdicts = await judge.judge(signal_id, candidatesAmong(indexed, matches));
    const place = await placeSignal(batch, indexed, { matches, verdicts });
    if (signal.cluster_id) judge.forget(signal.cluster_id);
    else if (place.cluster_id && statesProblem(signal)) judge.noteJoin(place.cluster_id, signal_id);
    if (signal.cluster_id && signal.cluster_id !== place.cluster_id)
      await recordLeaving(tx, signal.cluster_id, [signal_id]);
    const isDropped = relevance === "irrelevant" && signal.chat_part !== "talk";
    if (signal.chat_part && !signal.statement_id && (isDropped || signal.cluster_id !== place.cluster_id))
      await queueFollowersForGrouping(tx, signal_id);
    const status = place.cluster_id ? "clustered" : "classified";
    const chances = chancesOf([...verdicts, ...(await addedErrors.judge(signal, matches))]);
    const similar = earlierSimilar(indexed, matches, chances);
    await saveGrouping(tx, { signal_id, relevance, historical, ...place, status, similar });
    await updateLaterSimilar(tx, indexed, matches, chances);
    await batch.closes.note(indexed);
  }
  await batch.closes.takeBackDecisions(at);
  await outdateComparisons(tx, ids);
  if (signals.some(mayRuleOnDuplicate)) await outdateJoinWeights(tx);
  for (const cluster_id of batch.revised) {
    if (await isProblemTouched(tx, cluster_id)) continue;
    if (await retireIfEmpty(tx, cluster_id, at)) batch.maybeSettled.delete(cluster_id);
  }
  for (const cluster_id of batch.changed) await refreshFacts(tx, cluster_id);
  await reopenUnsettled(tx, [...batch.changed], at);
  for (const cluster_id of batch.maybeSettled)
    await closeIfSettled(tx, cluster_id, at, batch.departed.get(cluster_id) ?? []);
  await addedErrors.merge(tx, batch.outdated, at);
  await batch.outdated.finish(at);
  return signals.length;
}

/** A staff reply that names its thread's original, or that may have done so before an edit. */
function mayRuleOnDuplicate(signal: Signal): boolean {
  if (signal.author_role !== "staff" || opensThread(signal)) return false;
  return signal.revision > 1 || findOriginal(signal.verbatim_excerpt) !== undefined;
}

type Place = Pick<Signal, "cluster_id" | "cluster_reason"> & Partial<typeof COUNTS_AS_REPORT>;

/** A signal that counts again goes on as if it had stayed in its problem, and only now changed at its source. */
async function returnIfRelevant({ tx, at, departures }: Batch, indexed: Indexed): Promise<Indexed> {
  const { signal } = indexed;
  const departure = departures.get(signal.signal_id);
  if (!departure || signal.relevance === "irrelevant") return indexed;
  const previousState = signal.cluster_id ? indexed.previousState : departure.source_state;
  return { ...indexed, signal: await returnToProblem(tx, signal, departure, at), previousState };
}

async function placeSignal(batch: Batch, found: Indexed, judged: Judged): Promise<Place> {
  const { tx } = batch;
  const indexed = await returnIfRelevant(batch, found);
  const { signal } = indexed;
  const { signal_id, revision } = signal;
  const answer = await classifyAnswer(tx, signal, batch.findPost);
  if (signal.cluster_id && answer?.says !== "still_broken") await unlinkAnswer(tx, signal_id);
  // An answer that leaves keeps its row, which shows in no problem, so that it returns as read or unread.
  if (answer && answer.says !== "thanks") {
    const shown_since = signal.cluster_id ? signal.observed_at : batch.at;
    await saveAnswer(tx, { signal_id, revision, shown_since, post_kind: answer.post_kind });
  } else if (signal.cluster_id && !mustLeave(signal)) await dropAnswer(tx, signal_id);
  if (!answer || (answer.says === "thanks" && !answer.isEvidence))
    return placeOrdinarily(batch, indexed, judged, answer);

  const report = { ...signal, ...COUNTS_AS_REPORT };
  const place =
    answer.says === "still_broken"
      ? await placeComplaint(batch, report, answer)
      : await placeOrdinarily(batch, { ...indexed, signal: report }, judged, answer);
  return { ...place, ...COUNTS_AS_REPORT };
}

async function placeOrdinarily(batch: Batch, indexed: Indexed, judged: Judged, answer?: Answer): Promise<Place> {
  const { signal } = indexed;
  if (signal.relevance === "irrelevant" && !signal.cluster_id) return NOWHERE;
  const isJudged = !answer && !isLabelledNoise(signal);
  const isAside = isJudged && (await standsAside(batch.tx, signal)) && !(await batch.outdated.staysPut(signal));
  if (signal.cluster_id) {
    const leaves = isAside || (isJudged && !mustLeave(signal) && (await followsAnotherProblem(batch.tx, signal)));
    if (!leaves) return keepOrRelease(batch, indexed, signal.cluster_id);
    for (const set of [batch.changed, batch.maybeSettled, batch.revised]) set.add(signal.cluster_id);
  }
  if (isAside) return NOWHERE;

  const found = (answer && placeAnswer(signal, answer)) ?? (await findPlace(batch, indexed, judged));
  const placement = await batch.outdated.adjust(signal, found);
  if (placement.like_task)
    await linkToFix(batch.tx, { signal_id: signal.signal_id, task_id: placement.like_task, relation: "match" });
  return joinOrCreateCluster(batch, signal, placement);
}

async function placeComplaint(batch: Batch, signal: Signal, { home, fix }: Answer & { fix: Fix }): Promise<Place> {
  const { signal_id, cluster_id, cluster_reason } = signal;
  await linkToFix(batch.tx, { signal_id, task_id: fix.task_id, relation: "still_broken" });
  const isBuried = cluster_id === home && !signal.pinned;
  if (cluster_id) batch.changed.add(cluster_id);
  if (cluster_id && !isBuried) return { cluster_id, cluster_reason };
  return joinOrCreateCluster(batch, signal, await placeStillBroken(batch.tx, signal, fix));
}

async function joinOrCreateCluster(batch: Batch, signal: Signal, { cluster_id, reason }: Placement): Promise<Place> {
  const { tx, at, changed, maybeSettled } = batch;
  if (cluster_id) changed.add(cluster_id);
  const home = cluster_id ?? (await createCluster(tx, [signal], at));
  if (signal.source_state === "closed" && opensThread(signal)) maybeSettled.add(home);
  return { cluster_id: home, cluster_reason: reason };
}

/** Such a signal leaves a record of its place, since the label may be taken back. */
function isLabelledNoise({ relevance, labelled_by }: Signal): boolean {
  return relevance === "irrelevant" && labelled_by === "person";
}

function mustLeave({ relevance, pinned }: Signal): boolean {
  return relevance === "irrelevant" && !pinned;
}

/** An edited signal stays in its problem, since decisions may rest on it, unless it has become irrelevant. */
async function keepOrRelease(batch: Batch, { signal, previousState }: Indexed, cluster_id: string): Promise<Place> {
  batch.changed.add(cluster_id);
  const { signal_id } = signal;
  // A pinned signal stays, but its replies are withdrawn all the same.
  const departs = signal.relevance === "irrelevant" && (mustLeave(signal) || !batch.departures.has(signal_id));
  if (departs && !(await isErased(batch.tx, signal_id))) {
    await recordDeparture(batch.tx, signal, cluster_id);
    batch.departed.set(cluster_id, [...(batch.departed.get(cluster_id) ?? []), signal_id]);
  }
  if (mustLeave(signal)) {
    batch.maybeSettled.add(cluster_id);
    return NOWHERE;
  }
  const isClosed = signal.source_state === "closed" && previousState !== "closed";
  if (isClosed && !(await batch.closes.isOwn(signal))) batch.maybeSettled.add(cluster_id);
  const isReopened = signal.source_state === "open" && previousState === "closed";
  if (isReopened && !(await batch.closes.noteReopening(signal, cluster_id)))
    await reopenWithSource(batch.tx, cluster_id, signal_id, batch.at);
  return { cluster_id, cluster_reason: signal.cluster_reason ?? "Imported as part of this problem." };
}
