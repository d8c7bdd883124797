import { blocked, messageOf } from "../core/errors.ts";

/**
 * A signal that can also be asked whether its holder may still act. An abort alone comes too late for a process that
 * was frozen: it wakes up and writes before it learns that another has taken over.
 */
interface GuardedSignal extends AbortSignal {
  assertMayWrite?(): Promise<void>;
}

/** `assertMayWrite` throws unless the holder may still write. */
export function withWriteGuard(signal: AbortSignal, assertMayWrite: () => Promise<void>): AbortSignal {
  return Object.assign(AbortSignal.any([signal]), { assertMayWrite });
}

/** Call at the last moment before a write to a service. */
export async function checkWriteGuard(signal: GuardedSignal): Promise<void> {
  await signal.assertMayWrite?.().catch((cause: unknown) => {
    throw blocked("not_connected", `The request was not sent: ${messageOf(cause)}`, "It is tried again later.");
  });
}
