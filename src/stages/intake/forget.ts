import { sql } from "kysely";
import { notFound } from "../../core/errors.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { nameKey } from "../../core/records/signal.ts";
import { resolveId } from "../../store/resolve-id.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { addForgotten, eraseLinkAndLanguage, eraseSignalText, eraseTitleAndLogs } from "../../store/signals/erase.ts";
import {
  type Eraser,
  eraseInNotes,
  eraseInRecords,
  eraseInThread,
  eraseMentions,
  relatedClusters,
} from "../../store/signals/erase-quotes.ts";
import { queueClusterForGrouping } from "../../store/signals/grouping.ts";
import type { Store } from "../../store/store.ts";
import { authorFingerprint, textFingerprints } from "./forgotten.ts";
import { nameEraser, quoteEraser } from "./quotes.ts";

const QUOTED_LINES = /^ {0,3}>.*(?:\n {0,3}>.*)*/gm;

export interface ForgetRequest {
  signal_ids: string[];
  author?: string | undefined;
  source?: string | undefined;
}

/**
 * Erases signals and every quotation of them, in one transaction, and keeps them from being stored again. The next
 * grouping takes them out of the search index.
 */
export function forgetSignals(store: Store, { signal_ids, author, source }: ForgetRequest): Promise<string[]> {
  return store.transaction(async (tx) => {
    const ids = new Set(author ? await listSignalsByAuthor(tx, author, source) : []);
    for (const typed of signal_ids) ids.add(await resolveId(tx, "signals", typed));
    for (const id of ids) await forgetSignal(tx, id);
    if (author) {
      // Outside the author's own threads, a name that could be an ordinary word is erased only as an @mention.
      const mention = nameKey(author).replace(/^\p{L}+$/u, "@$&");
      await eraseMentions(tx, mention, source, nameEraser([mention]));
      await addForgotten(tx, authorFingerprint(author, source));
    }
    return [...ids];
  });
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
  const fingerprints = [authorFingerprint(author), authorFingerprint(author, source)];
  if (await tx.selectFrom("forgotten").selectAll().where("fingerprint", "in", fingerprints).executeTakeFirst())
    return [];
  throw notFound(
    "not_found",
    `No signal${source ? ` from ${source}` : ""} is by ${author}. Nothing was erased.`,
    "`hearsay signal show ID` gives an author's name and source as they are stored.",
  );
}

async function forgetSignal(tx: Db, signal_id: string): Promise<void> {
  const signal = await rowsWhere(tx, "signals", { signal_id }).selectAll().executeTakeFirstOrThrow();
  const versions = [
    signal,
    ...(await tx.selectFrom("signal_revisions").selectAll().where("signal_id", "=", signal_id).execute()),
  ];
  const { author, source_url, evidence } = signal;
  const quotes = quoteEraser(versions.flatMap(({ title, verbatim_excerpt }) => [title, verbatim_excerpt]));
  const name = author === UNKNOWN ? [] : [author];
  const links = [source_url, ...evidence]
    .filter((link) => typeof link === "string" && link.includes("://"))
    .map(String);
  const names = nameEraser([...name, ...links]);
  const erase: Eraser = (text) => names(quotes(text));

  await eraseSignalText(tx, signal_id);
  await eraseLinkAndLanguage(tx, signal_id);
  for (const cluster_id of await listAffectedClusters(tx, signal_id, signal.cluster_id)) {
    await eraseTitleAndLogs(tx, cluster_id);
    await eraseInRecords(tx, cluster_id, erase);
    // Each problem takes its title anew from the reports that it has left.
    await queueClusterForGrouping(tx, cluster_id);
  }
  await eraseInNotes(tx, quotes);
  // In the thread, only lines set as quotations go: the same error message in another person's own words is theirs.
  const ownName = nameEraser(name);
  await eraseInThread(tx, signal, (text) => ownName(text.replace(QUOTED_LINES, (quoted) => quotes(quoted))));
  const texts = versions.flatMap(({ title, verbatim_excerpt: body }) => textFingerprints({ author, title, body }));
  for (const fingerprint of [signal_id, ...texts]) await addForgotten(tx, fingerprint);
}

/**
 * The problems whose records may quote the signal: its own, those merged with or split from that one, and any that it
 * has left, as a signal does once it is found irrelevant.
 */
async function listAffectedClusters(tx: Db, signal_id: string, home: string | null): Promise<Set<string>> {
  const { rows } = await sql<{ cluster_id: string }>`
    select cluster_id from decisions where assessment like ${`%${JSON.stringify(signal_id)}%`}
    union select cluster_id from outbox where signal_id = ${signal_id}
    union select cluster_id from clusters where reports = 0
      and first_seen = (select created_at from signals where signal_id = ${signal_id})
      and not exists (select 1 from signals where signals.cluster_id = clusters.cluster_id)`.execute(tx);
  return new Set([...(home ? await relatedClusters(tx, home) : []), ...rows.map((row) => row.cluster_id)]);
}
