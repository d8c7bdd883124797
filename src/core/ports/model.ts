import type { Usage } from "../records/task.ts";

export interface ModelRequest {
  purpose: string;
  /** Trusted text, which only Hearsay and the maintainers write. */
  instructions: string;
  /** Untrusted text, such as users' reports. */
  data: unknown;
  /** The JSON Schema of the answer. The caller checks the answer itself, whatever the provider promises. */
  schema: Record<string, unknown>;
  /** The first try ended with `needs_room`. */
  withRoomToReason?: boolean;
  signal: AbortSignal;
}

/** A call that fails is an ordinary result. A cost of null is unknown, which is never the same as free. */
export type ModelResult = { usage: Usage } & (
  | { stop: "said"; text: string }
  | { stop: "failed"; reason: string }
  /** Reasoning used up the output tokens. It is worth asking once more, `withRoomToReason`. */
  | { stop: "needs_room"; reason: string }
  /** This input will never be taken, however often it is sent. */
  | { stop: "refused"; reason: string }
);

/** Text in, text out: a model has no tools. */
export interface Model {
  /** The dollars to reserve from the budget before the call starts. */
  reserveFor(request: ModelRequest): number;
  answer(request: ModelRequest): Promise<ModelResult>;
}
