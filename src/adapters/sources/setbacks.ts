import { codeOf, HearsayError, messageOf } from "../../core/errors.ts";
import type { Delivery } from "../../core/ports/channel.ts";
import type { SourceEvent } from "../../core/ports/source.ts";
import { type Diagnosis, problem } from "../../core/records/diagnosis.ts";

/** Errors that are raised before a write, or in answer to one that was turned away. */
const NOTHING_WRITTEN = ["not_connected", "rate_limited", "token_missing", "access_refused"];

/** A scope's events, ending in `complete`, or in a `gap` if the service fails. */
export async function* toTheEnd(scope: string, events: AsyncIterable<SourceEvent>): AsyncIterable<SourceEvent> {
  try {
    yield* events;
    yield { type: "complete", scope };
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    yield { type: "gap", scope, reason: error.message, hint: error.hint };
  }
}

/** What `check` finds, or the error that stopped it, as a problem with its cure. */
export async function diagnose(topic: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return [problem(topic, error.message, error.hint)];
  }
}

/** A search for our own post. One that fails proves nothing. */
export function searched(search: Promise<Delivery>): Promise<Delivery> {
  return search.catch((error: unknown) => ({ outcome: "unknown", reason: reasonOf(error) }));
}

/** What became of a post that ended in `error`. Where the error leaves doubt, `find` settles it. */
export async function afterFailedPost(error: unknown, find: () => Promise<Delivery>): Promise<Delivery> {
  if (NOTHING_WRITTEN.includes(codeOf(error) ?? "")) return { outcome: "not_sent", reason: reasonOf(error) };
  const found = await find();
  return found.outcome === "sent" ? found : { ...found, reason: `${messageOf(error)} ${found.reason}` };
}

export function reasonOf(error: unknown): string {
  return error instanceof HearsayError ? `${error.message} ${error.hint}` : messageOf(error);
}
