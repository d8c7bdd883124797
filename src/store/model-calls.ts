import { sql } from "kysely";
import type { Signal } from "../core/records/signal.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, ModelCall, ModelVerdict } from "./schema.ts";
import { updateRows, upsert } from "./writing.ts";

type Start = Pick<ModelCall, "purpose" | "model" | "settings_hash" | "input_hash" | "reserved_usd" | "started_at">;
type End = Pick<ModelCall, "outcome"> & Partial<Omit<ModelCall, "sequence" | keyof Start>>;

export async function cachedAnswer(db: Db, input_hash: string): Promise<string | undefined> {
  const call = await rowsWhere(db, "model_calls", { input_hash })
    .select("answer_text")
    .where("answer_text", "is not", null)
    .orderBy("sequence", "desc")
    .executeTakeFirst();
  return call?.answer_text ?? undefined;
}

/** Charges a call before it is made, so that one which crashes is still paid for. */
export async function beginCall(tx: Db, start: Start, signalIds: readonly string[]): Promise<number> {
  const { sequence } = await tx
    .insertInto("model_calls")
    .values({ ...start, outcome: "started", reason: "" })
    .returning("sequence")
    .executeTakeFirstOrThrow();
  const inputs = [...new Set(signalIds)].map((signal_id) => ({ signal_id, call: sequence }));
  for (const rows of chunks(inputs)) await tx.insertInto("model_inputs").values(rows).execute();
  return sequence;
}

/** If a signal has been erased since the caller read it, nothing that it said is kept. */
export async function endCall(tx: Db, call: number, signalIds: readonly string[], end: End): Promise<void> {
  const inputs = await tx
    .selectFrom("model_inputs")
    .leftJoin("signals", "signals.signal_id", "model_inputs.signal_id")
    .select(sql<number>`case when title = '' and verbatim_excerpt = '' then 1 else 0 end`.as("erased"))
    .where("call", "=", call)
    .execute();
  const isWhole = inputs.length === new Set(signalIds).size && !inputs.some(({ erased }) => erased);
  await updateRows(tx, "model_calls", { sequence: call }, isWhole ? end : { ...end, answer_text: null, reason: "" });
}

/** Drops whatever a model said after it was shown the signal. What the calls cost stays on record. */
export async function dropAnswersAbout(tx: Db, signal_id: string): Promise<void> {
  await tx
    .updateTable("model_calls")
    .set({ answer_text: null, reason: "" })
    .where("sequence", "in", tx.selectFrom("model_inputs").select("call").where("signal_id", "=", signal_id))
    .execute();
  await tx.deleteFrom("model_inputs").where("signal_id", "=", signal_id).execute();
}

/** Replaces whatever the model said before on the same question about this signal. */
export async function saveVerdict(
  tx: Db,
  { signal_id, revision }: Signal,
  verdict: Omit<ModelVerdict, "signal_id" | "revision">,
): Promise<void> {
  await upsert(tx, "model_verdicts", ["question", "signal_id"], { signal_id, revision, ...verdict });
}
