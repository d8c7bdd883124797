import { codeOf, HearsayError, messageOf } from "../../core/errors.ts";
import type { Delivery } from "../../core/ports/channel.ts";
import type { SourceEvent } from "../../core/ports/source.ts";
import { type Diagnosis, problem } from "../../core/records/diagnosis.ts";

/** Errors that mean that nothing was posted: the request was never sent, or the service refused it. */
const NOTHING_WRITTEN = [
  "not_connected",
  "rate_limited",
  "token_missing",
  "missing_token",
  "token_refused",
  "access_refused",
  "no_access",
  "request_refused",
  "moved",
  "forge_refused",
  "issue_gone",
  "issue_locked",
];

export function isNothingWritten(error: unknown): boolean {
  return NOTHING_WRITTEN.includes(codeOf(error) ?? "") || (error instanceof HearsayError && error.kind === "refused");
}

/** A scope's events, ending in `complete`, or in a `gap` if the service fails. It returns true for `complete`. */
export async function* withCompleteOrGap(
  scope: string,
  events: AsyncIterable<SourceEvent>,
  stopsTheSource?: (error: HearsayError) => boolean,
): AsyncGenerator<SourceEvent, boolean> {
  try {
    yield* events;
  } catch (error) {
    if (!(error instanceof HearsayError) || stopsTheSource?.(error)) throw error;
    yield { type: "gap", scope, reason: error.message, hint: error.hint };
    return false;
  }
  yield { type: "complete", scope };
  return true;
}

/** What `check` finds, or the error that stopped it, as a problem with its hint. */
export async function diagnose(topic: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return [problem(topic, error.message, error.hint)];
  }
}

/** Wraps a search for our own post. If the search fails, the post may or may not be there. */
export function unknownOnError(search: Promise<Delivery>): Promise<Delivery> {
  return search.catch((error: unknown) => ({ outcome: "unknown", reason: describeError(error) }));
}

/** What became of a post that ended in `error`. Where the error leaves doubt, `find` settles it. */
export async function resolveFailedPost(error: unknown, find: () => Promise<Delivery>): Promise<Delivery> {
  if (isNothingWritten(error)) return { outcome: "not_sent", reason: describeError(error) };
  const found = await find();
  return found.outcome === "sent" ? found : { ...found, reason: `${messageOf(error)} ${found.reason}` };
}

export function describeError(error: unknown): string {
  return error instanceof HearsayError ? `${error.message} ${error.hint}` : messageOf(error);
}
