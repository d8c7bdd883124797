import { blocked, messageOf } from "../core/errors.ts";

/**
 * An abort signal that can also check whether its holder may still write, say because its lease holds. An abort alone
 * comes too late for a process that was frozen: it wakes up and writes before it learns that another has taken over.
 */
interface GuardedSignal extends AbortSignal {
  assertMayWrite?(): Promise<void>;
}

/** Attaches a check to a signal. `assertMayWrite` must throw unless the holder may still write. */
export function withWriteGuard(signal: AbortSignal, assertMayWrite: () => Promise<void>): AbortSignal {
  return Object.assign(AbortSignal.any([signal]), { assertMayWrite });
}

/** Runs the signal's check, if it has one. Call it immediately before a write to a service. */
export async function checkWriteGuard(signal: GuardedSignal): Promise<void> {
  await signal.assertMayWrite?.().catch((cause: unknown) => {
    throw blocked("not_connected", `The request was not sent: ${messageOf(cause)}`, "It is tried again later.");
  });
}
