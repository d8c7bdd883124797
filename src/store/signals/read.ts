import { type AliasedRawBuilder, type SelectQueryBuilder, sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import { CHATS, ERASED, MAIL_SOURCE, Signal, type Similar } from "../../core/records/signal.ts";
import { resolveId } from "../resolve-id.ts";
import type { Db, Tables } from "../schema.ts";

export type Scope = Pick<Signal, "source" | "source_scope">;
export type Thread = Scope & Pick<Signal, "thread">;

/**
 * A Discord thread that was begun from a message is a channel of its own, and the message stays in the parent channel.
 * Discord's ids are unique across channels, so such a conversation is known by its `thread` alone.
 */
export function spansScopes({ source, thread }: Pick<Thread, "source" | "thread">): boolean {
  return source === "discord" && /^\d{15,20}$/.test(thread);
}

/** The columns that all the posts of a thread share. */
export function threadMatch({ source, source_scope, thread }: Thread): Partial<Thread> {
  return spansScopes({ source, thread }) ? { source, thread } : { source, source_scope, thread };
}

// These conditions hold literals, because a partial index cannot serve a query whose condition is a parameter.
export const AWAITS_SCREENING = sql<boolean>`status = 'observed'`;
/** A chat message whose conversation has been judged with it. It matches the index `signals_by_speaker`. */
export const IS_JUDGED = sql<boolean>`chat_part is not null`;
export const AWAITS_VERDICT = sql<boolean>`(${AWAITS_SCREENING} and chat_part is null and content_hash <> ${sql.lit(ERASED)}
  and lower(source) in (${sql.join(CHATS.map((chat) => sql.lit(chat)))}))`;
export const IS_DISCORD = sql<boolean>`source = 'discord'`;
/** `isReport` in SQL. */
export const IS_REPORT = sql<boolean>`(signals.historical = 0 and signals.relevance <> 'irrelevant'
  and (signals.author_role = 'reporter'
    or (signals.author_role = 'staff' or signals.author_role = 'bot' and signals.labelled_by = 'person')
      and signals.thread = signals.source_id and signals.source <> ${sql.lit(MAIL_SOURCE)}
      and (signals.title <> '' or lower(signals.source) not in (${sql.join(CHATS.map((chat) => sql.lit(chat)))}))))`;
/** The posts that screening was unsure of or dropped, and no person has checked. It matches the index `signals_unchecked`. */
export const IS_UNCHECKED = sql<boolean>`relevance <> 'relevant' and labelled_by <> 'person' and historical = 0
  and author_role in ('reporter', 'staff') and (author_role = 'reporter' or thread = source_id and title <> '')
  and signals.status <> 'observed' and content_hash <> ${sql.lit(ERASED)}`;

const OWN_COLUMNS = Signal.keyof().options.filter((column) => column !== "status");

const SHOWN_STATUS = sql<State>`coalesce(
  (select status from clusters where clusters.cluster_id = signals.cluster_id and clusters.status <> 'clustered'),
  signals.status
)`;

/** Signals as callers see them, oldest first: from `triaged` on, a signal shows its cluster's status. */
export function selectSignals(db: Db): SelectQueryBuilder<Tables, "signals", Signal> {
  return db
    .selectFrom("signals")
    .select(OWN_COLUMNS)
    .select(SHOWN_STATUS.as("status"))
    .orderBy("created_at")
    .orderBy("source_id");
}

export async function getSignal(db: Db, id: string): Promise<Signal> {
  const signal_id = await resolveId(db, "signals", id);
  return selectSignals(db).where("signal_id", "=", signal_id).executeTakeFirstOrThrow();
}

export function signalsOf(db: Db, cluster_id: string): Promise<Signal[]> {
  return selectSignals(db).where("cluster_id", "=", cluster_id).execute();
}

export async function findOpenerId(db: Db, { source, source_scope, thread }: Thread): Promise<string | undefined> {
  const opener = db.selectFrom("signals").where((where) => where.and({ source, source_scope, source_id: thread }));
  return (await opener.select("signal_id").executeTakeFirst())?.signal_id;
}

/** The signal's closest earlier signals, best first. */
export async function getSimilar(db: Db, signal_id: string): Promise<Similar[]> {
  const ofSignal = db.selectFrom("signals").where("signal_id", "=", signal_id);
  return (await ofSignal.select("similar").executeTakeFirstOrThrow()).similar;
}

/** Selects only the start of a signal's text, which may be a megabyte long. */
export function textStart(characters: number): AliasedRawBuilder<string, "verbatim_excerpt"> {
  return sql<string>`substr(verbatim_excerpt, 1, ${sql.lit(characters)})`.as("verbatim_excerpt");
}
