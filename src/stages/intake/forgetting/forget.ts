import { notFound } from "../../../core/errors.ts";
import { UNKNOWN } from "../../../core/records/common.ts";
import { ERASED, nameKey } from "../../../core/records/signal.ts";
import { threadKey } from "../../../domain/reports/threads.ts";
import { resolveId } from "../../../store/resolve-id.ts";
import { rowsWhere } from "../../../store/rows.ts";
import type { Db, SignalRow } from "../../../store/schema.ts";
import {
  addForgettings,
  eraseForGood,
  eraseTitleAndLogs,
  type Forgettings,
  readForgettings,
} from "../../../store/signals/erase.ts";
import { type Eraser, eraseInProblem, listProblemsOf } from "../../../store/signals/erase-quotes.ts";
import { queueClusterForGrouping } from "../../../store/signals/grouping.ts";
import { authorFact, ClaimFinder, isCopy } from "./claims.ts";
import { Claim, type Lookup, remember } from "./fingerprints.ts";
import { Forgotten } from "./forgotten.ts";
import { nameEraser, spellingInThread } from "./names.ts";
import { blankRecords, blankSignals, recordEraser, signalsWithIds, unerasedSignals } from "./sweep.ts";

export interface ForgetRequest {
  signal_ids: string[];
  author?: string | undefined;
  source?: string | undefined;
}

/**
 * Erases signals, their copies and every quotation of them, and keeps them from being stored again. It returns the ids
 * of all that it erased, which the next grouping takes out of the search index. `boilerplate` is nobody's text.
 */
export async function forgetSignals(tx: Db, request: ForgetRequest, boilerplate: string[]): Promise<string[]> {
  const { author, source } = request;
  const ids = new Set(author ? await listSignalsByAuthor(tx, author, source) : []);
  for (const typed of request.signal_ids) ids.add(await resolveId(tx, "signals", typed));

  const finder = new ClaimFinder();
  const signals = await readForgottenSignals(tx, [...ids], finder);
  if (author) finder.claims.set(authorFact(author, source), Claim.own);
  for (const text of boilerplate) finder.addBoilerplate(text);
  const lookup: Lookup = (key) => finder.claims.get(key);
  const names = namesToErase(signals, request);
  const suspects: string[] = [];
  for await (const signal of unerasedSignals(tx)) {
    if (ids.has(signal.signal_id)) continue;
    const { title, verbatim_excerpt, revision } = signal;
    const text = `${title}\n${verbatim_excerpt}`;
    const sharesWords = finder.isSharedBy(signal);
    if (sharesWords && isCopy(signal, lookup)) {
      signals.push(signal);
      continue;
    }
    if (sharesWords) finder.compare(signal);
    if (sharesWords || revision > 1 || names(signal)(text) !== text) suspects.push(signal.signal_id);
  }

  await remember(tx, finder.claims);
  await eraseSignalsAndRecords(tx, signals, lookup);
  const forgotten = new Forgotten(lookup);
  const eraserFor = (signal: SignalRow): Eraser => {
    const [eraseWords, eraseName] = [forgotten.eraserFor(signal), names(signal)];
    return (text) => eraseName(eraseWords(text));
  };
  await blankSignals(tx, signalsWithIds(tx, suspects), eraserFor, recordEraser(lookup));
  await blankRecords(tx, lookup);
  return signals.map(({ signal_id }) => signal_id);
}

/**
 * Makes a store forget what another copy of it has forgotten. It returns the ids of the signals that it erased, or
 * undefined if the store knew it all.
 */
export async function repeatForgettings(tx: Db, forgettings: Forgettings): Promise<string[] | undefined> {
  if (!(await addForgettings(tx, forgettings))) return undefined;
  const known = Forgotten.from(await readForgettings(tx));
  const ids: string[] = [];
  for await (const signal of unerasedSignals(tx)) if (known.hasMessage(signal)) ids.push(signal.signal_id);

  // This store may have messages and revisions that the other never saw, or of which format 25 kept no phrases.
  const finder = new ClaimFinder();
  const signals = await readForgottenSignals(tx, ids, finder);
  for (const key of finder.claims.keys()) if (known.lookup(key) !== undefined) finder.claims.delete(key);
  if (finder.claims.size > 0) {
    const own = new Set(ids);
    for await (const signal of unerasedSignals(tx)) if (!own.has(signal.signal_id)) finder.compare(signal);
    await remember(tx, finder.claims);
  }

  const forgotten = Forgotten.from(await readForgettings(tx));
  await eraseSignalsAndRecords(tx, signals, forgotten.lookup);
  await blankSignals(tx, unerasedSignals(tx), (signal) => forgotten.eraserFor(signal), recordEraser(forgotten.lookup));
  await blankRecords(tx, forgotten.lookup);
  return ids;
}

async function listSignalsByAuthor(tx: Db, author: string, source: string | undefined): Promise<string[]> {
  const authors = await tx
    .selectFrom("signals")
    .select(["signal_id", "source", "author"])
    .where("author", "<>", UNKNOWN)
    .execute();
  const own = authors.filter(
    (row) => nameKey(row.author) === nameKey(author) && (!source || row.source.toLowerCase() === source.toLowerCase()),
  );
  if (own.length > 0) return own.map(({ signal_id }) => signal_id);
  if (Forgotten.from(await readForgettings(tx)).hasAuthor(author, source ?? "")) return [];
  throw notFound(
    "not_found",
    `No signal${source ? ` from ${source}` : ""} is by ${author}. Nothing was erased.`,
    "`hearsay signal show ID` gives an author's name and source as they are stored.",
  );
}

/** Reads the signals, and gives every version of each to `finder`. */
async function readForgottenSignals(tx: Db, ids: string[], finder: ClaimFinder): Promise<SignalRow[]> {
  const signals: SignalRow[] = [];
  for await (const signal of signalsWithIds(tx, ids)) {
    signals.push(signal);
    if (signal.content_hash === ERASED) continue;
    finder.addForgotten(signal);
    if (signal.revision === 1) continue;
    const revisions = rowsWhere(tx, "signal_revisions", { signal_id: signal.signal_id });
    for (const text of await revisions.select(["title", "verbatim_excerpt"]).execute())
      finder.addForgotten({ ...signal, ...text });
  }
  return signals;
}

/** While the names are still known they are searched for as they are, which also finds one in unspaced Chinese. */
function namesToErase(signals: SignalRow[], { author, source }: ForgetRequest): (signal: SignalRow) => Eraser {
  // Outside the author's own threads, a name that could be an ordinary word is erased only as an @mention.
  const everywhere = author ? [nameKey(author).replace(/^\p{L}+$/u, "@$&")] : [];
  const inThreads = new Map<string, Set<string>>();
  for (const signal of signals.filter((each) => each.author !== UNKNOWN)) {
    const names = inThreads.get(threadKey(signal)) ?? new Set(everywhere);
    inThreads.set(threadKey(signal), names.add(spellingInThread(signal.author)));
  }
  const erasers = new Map([...inThreads].map(([thread, names]) => [thread, nameEraser(names)]));
  const [inSource, inOthers] = [nameEraser(everywhere), nameEraser([])];
  return (signal) =>
    erasers.get(threadKey(signal)) ??
    (!source || signal.source.toLowerCase() === source.toLowerCase() ? inSource : inOthers);
}

/** Each problem's records are searched once, however many of its signals go. */
async function eraseSignalsAndRecords(tx: Db, signals: SignalRow[], lookup: Lookup): Promise<void> {
  const problems = await listProblemsOf(tx, signals);
  for (const { signal_id } of signals) await eraseForGood(tx, signal_id);
  const eraseWords = recordEraser(lookup);
  for (const [cluster_id, members] of problems) {
    const names = [...members].flatMap(({ author, source_url, evidence }) => [
      ...(author === UNKNOWN ? [] : [author]),
      ...[source_url, ...evidence].filter((link) => typeof link === "string" && link.includes("://")).map(String),
    ]);
    const eraseName = nameEraser(new Set(names));
    await eraseTitleAndLogs(tx, cluster_id);
    await eraseInProblem(tx, cluster_id, (text) => eraseName(eraseWords(text)));
    // Each problem takes its title anew from the reports that it has left.
    await queueClusterForGrouping(tx, cluster_id);
  }
}
