import { blocked, messageOf } from "../core/errors.ts";

/**
 * A signal that can also be asked whether its holder may still act. An abort alone comes too late for a process that
 * was frozen: it wakes up and writes before it learns that another has taken over.
 */
interface PermitSignal extends AbortSignal {
  permit?(): Promise<void>;
}

/** `permit` throws unless the holder may still write. */
export function withPermit(signal: AbortSignal, permit: () => Promise<void>): AbortSignal {
  return Object.assign(AbortSignal.any([signal]), { permit });
}

/** Call at the last moment before a write to a service. */
export async function checkPermit(signal: PermitSignal): Promise<void> {
  await signal.permit?.().catch((cause: unknown) => {
    throw blocked("not_connected", `The request was not sent: ${messageOf(cause)}`, "It is tried again later.");
  });
}
