import { HearsayError } from "../errors.ts";
import type { Notice } from "../records/notice.ts";

/**
 * A place where notices go. Its methods throw a `HearsayError` that names the variable with its address, and never
 * holds the address, a secret, or words from the service, which may repeat them.
 */
export interface Destination {
  /** Sends one message, cut to the service's limit. It returns a remark if only some of its readers got it. */
  send(notice: Notice): Promise<string | undefined>;
  /** Checks what it can without posting, and says what that showed. */
  examine(): Promise<string>;
}

/** The request went out and no answer came, so the message may have arrived. */
export const ANSWER_LOST = "answer_lost";

/** The service took nothing, and asks for a rest. */
export class Throttled extends HearsayError {
  readonly waitMs: number;

  constructor(variable: string, waitMs: number) {
    const message = `The service at $${variable} limits requests for another ${Math.ceil(waitMs / 1000)} s.`;
    super("blocked", "rate_limited", message, "Nothing is lost; the notice goes after that.");
    this.waitMs = waitMs;
  }
}
