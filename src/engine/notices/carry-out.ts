import { type DestinationConfig, destinationName } from "../../core/config/notices.ts";
import { Pause } from "../../core/errors.ts";
import { laterBy } from "../../core/time/period.ts";
import type { Leased } from "../../domain/step.ts";
import { forgetNoticed, markDigested, saveNoticed, startDestination, updateNotice } from "../../store/notices.ts";
import type { Db } from "../../store/schema.ts";
import { retryTime } from "../failures.ts";
import { wordDigest } from "./digest.ts";
import type { Plan } from "./plan.ts";
import { type Draft, newDraft, trySending, type Writes } from "./send.ts";
import { type Content, wordMatters } from "./wording.ts";

/** A destination is never parked, since nobody would be told of that. After the usual waits it is tried this often. */
const LONGEST_WAIT_MS = 30 * 60_000;
const IN_DOUBT = "Nobody knows whether it arrived, so it is not sent again.";

/** Sends what the plan holds, the oldest first, and says what went. It stops at the first failure. */
export async function carryOut(context: Leased, config: DestinationConfig, plan: Plan): Promise<string[]> {
  const { store } = context;
  const { state, unsent, untold, settled } = plan;
  const destination = destinationName(config);
  const done: string[] = [];

  async function send(draft: Draft, content: Content, writes?: Writes): Promise<void> {
    const { record, failure } = await trySending(context, config, draft, content, writes);
    const retry_at = record.not_before ?? retryTime(record.tries, store.now()) ?? laterBy(store.now(), LONGEST_WAIT_MS);
    if (failure) throw new Pause(failure.code, failure.message, failure.hint, retry_at);
    done.push(`sent a notice: ${record.summary}${record.error ? `. ${record.error}` : ""}`);
  }

  async function withdraw({ notice_id }: Draft): Promise<void> {
    await store.transaction((tx) => updateNotice(tx, notice_id, { status: "withdrawn", not_before: null }));
  }

  async function hold({ notice_id, type }: Draft): Promise<void> {
    await store.transaction(async (tx) => {
      await updateNotice(tx, notice_id, { status: "held", error: IN_DOUBT });
      if (type === "digest") await markDigested(tx, destination, store.now());
    });
    done.push(`held ${notice_id}. ${IN_DOUBT}`);
  }

  async function sendDigest(draft: Draft): Promise<void> {
    const until = store.now();
    const after = (tx: Db): Promise<void> => markDigested(tx, destination, until);
    const content = await wordDigest(context, config, state?.digested_at);
    if (content) return send(draft, content, { after });
    await withdraw(draft);
    await store.transaction(after);
  }

  const start = (tx: Db): Promise<void> => startDestination(tx, destination, store.now());
  const forgotten = [...settled, ...(unsent?.gone ?? [])];
  if (forgotten.length > 0) await store.transaction((tx) => forgetNoticed(tx, destination, forgotten));
  if (!state && untold.length === 0) await store.transaction(start);

  // A retry keeps its id, and a receiver may drop an id that it has seen. So nothing new joins it.
  if (unsent && plan.isHeld) await hold(unsent.notice);
  else if (unsent?.notice.type === "digest") await sendDigest(unsent.notice);
  else if (unsent?.waiting.length === 0) await withdraw(unsent.notice);
  else if (unsent) await send(unsent.notice, await wordMatters(context, config.clearance, unsent.waiting));

  if (untold.length > 0) {
    const draft = newDraft(context, "waiting");
    const { notice_id } = draft;
    const rows = untold.map(({ matter_id, kind, subject }) => ({ destination, matter_id, kind, subject, notice_id }));
    const before = (tx: Db): Promise<void> => start(tx).then(() => saveNoticed(tx, rows));
    await send(draft, await wordMatters(context, config.clearance, untold), { before });
  }
  if (plan.hasDigest && unsent?.notice.type !== "digest") await sendDigest(newDraft(context, "digest"));
  return done;
}
