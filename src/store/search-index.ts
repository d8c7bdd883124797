import { sql } from "kysely";
import { chunks } from "./chunks.ts";
import { prepared, preparedForRows } from "./prepared.ts";
import type { Db, IndexDocumentRow, Tables } from "./schema.ts";

/** Raises the index's generation, which tells other processes that what they hold in memory is out of date. */
export function beginIndexBatch(tx: Db): Promise<Tables["index_state"]> {
  return tx
    .updateTable("index_state")
    .set((column) => ({ generation: column("generation", "+", 1) }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Records that the stored terms account for every document up to this number. */
export async function markIndexedUpTo(tx: Db, posted: number): Promise<void> {
  await tx.updateTable("index_state").set({ posted }).execute();
}

/** For an upsert: these columns take the values of the row that could not be inserted. */
const incoming = (...columns: string[]) =>
  Object.fromEntries(columns.map((name) => [name, sql.ref(`excluded.${name}`)]));

export const saveIndexDocuments = preparedForRows<IndexDocumentRow>((db, rows) => {
  const changes = incoming("created_at", "source_state", "words", "titled", "vector");
  return db
    .insertInto("index_documents")
    .values(rows)
    .onConflict((conflict) => conflict.column("document").doUpdateSet(changes));
});

export const saveIndexTerms = preparedForRows<Tables["index_terms"]>((db, rows) =>
  db
    .insertInto("index_terms")
    .values(rows)
    .onConflict((conflict) => conflict.column("term").doUpdateSet(incoming("documents", "postings"))),
);

export async function deleteIndexTerms(tx: Db, terms: number[]): Promise<void> {
  for (const some of chunks(terms)) await tx.deleteFrom("index_terms").where("term", "in", some).execute();
}

/** An irrelevant signal is in the index too, but a link to it is never followed. */
const indexed = (db: Db) =>
  db
    .selectFrom("signals")
    .innerJoin("index_documents", "index_documents.signal_id", "signals.signal_id")
    .select("document")
    .where("relevance", "<>", "irrelevant")
    .limit(1);

export const findDocumentByUrl = prepared((db, { url }: { url: string }) => indexed(db).where("source_url", "=", url));

export const findDocumentByNumber = prepared(
  (db, { source, scope, number }: { source: string; scope: string; number: string }) =>
    indexed(db).where("source", "=", source).where("source_scope", "=", scope).where("signals.source_id", "=", number),
);
