import { append } from "../../core/lists.ts";
import { attachedTexts } from "../../store/attachments.ts";
import type { Db } from "../../store/schema.ts";
import type { Scope } from "../../store/signals/read.ts";
import { normalizedWords, quotablePhrases } from "./quotation.ts";

const PAGE_SIZE = 500;
/** A whole title or sentence of five words counts as a quotation, though part of a sentence needs eight. */
const MIN_SENTENCE_WORDS = 5;
const SENTENCE_END = /[.!?]\s|[\n。！？]/;

/**
 * Those of `texts` that quote feedback which is not public, as it is now or was before an edit. `except` is a
 * repository that the texts' readers can read anyway.
 */
export async function findPrivateQuotes(db: Db, texts: readonly string[], except?: Scope): Promise<Set<string>> {
  // Each text is indexed by its runs of five words, so that the reports are read only once for all of them.
  const openings = new Map<string, Array<{ text: string; plain: string }>>();
  for (const text of new Set(texts)) {
    const words = normalizedWords(text);
    const entry = { text, plain: ` ${words.join(" ")} ` };
    const runs = words.slice(MIN_SENTENCE_WORDS - 1).map((_, at) => words.slice(at, at + MIN_SENTENCE_WORDS).join(" "));
    for (const run of new Set(runs)) append(openings, run, entry);
  }
  const quoting = new Set<string>();
  if (openings.size === 0) return quoting;
  for await (const report of privateTexts(db, except)) {
    const sentences = report.split(SENTENCE_END).map((sentence) => normalizedWords(sentence).join(" "));
    for (const passage of [...quotablePhrases(report), ...sentences])
      for (const { text, plain } of openings.get(passage.split(" ", MIN_SENTENCE_WORDS).join(" ")) ?? [])
        if (plain.includes(` ${passage} `)) quoting.add(text);
  }
  return quoting;
}

async function* privateTexts(db: Db, except: Scope | undefined): AsyncGenerator<string> {
  const beforePublishing = await db
    .selectFrom("signal_revisions")
    .innerJoin("signals", "signals.signal_id", "signal_revisions.signal_id")
    .selectAll("signal_revisions")
    .where("signals.visibility", "=", "public")
    .where("signal_revisions.visibility", "!=", "public")
    .execute();
  for (const { title, verbatim_excerpt } of beforePublishing) yield `${title}\n${verbatim_excerpt}`;
  for (let after = ""; ; ) {
    const signals = await db
      .selectFrom("signals")
      .select(["signal_id", "title", "verbatim_excerpt"])
      .where("visibility", "!=", "public")
      .where((eb) => (except ? eb.not(eb.and(except)) : eb.and([])))
      .where("signal_id", ">", after)
      .orderBy("signal_id")
      .limit(PAGE_SIZE)
      .execute();
    const ids = signals.map(({ signal_id }) => signal_id);
    if (ids.length === 0) return;
    const revisions = await db.selectFrom("signal_revisions").selectAll().where("signal_id", "in", ids).execute();
    for (const { title, verbatim_excerpt } of [...signals, ...revisions]) yield `${title}\n${verbatim_excerpt}`;
    for (const files of (await attachedTexts(db, signals)).values()) yield* files.map(({ text }) => text);
    after = ids.at(-1) ?? "";
  }
}
