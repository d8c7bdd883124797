import type { LeaseRow } from "../../src/store/schema.ts";

/** A place at which a worker stops until the test lets it go on. */
export interface Boundary {
  /**
   * `begin` and `end` are a step's, with its lease held. Each transaction has `open` before it, `commit` inside it with
   * everything written, and `stored` after it. `request`, `answer` and `sleep` are its dealings with a service.
   */
  at: "begin" | "open" | "commit" | "stored" | "request" | "answer" | "sleep" | "end";
  step: string;
  /** The same for the same place in every run: it holds no id and no time. */
  name: string;
  subject: string;
  token: number;
  /** At `begin` and `commit`: the subject's lease as the database has it. */
  lease?: LeaseRow;
  /** At `request`, if it is a post: the issue that it answers, and its text. */
  post?: { thread: string; body: string };
  /** At `sleep`. */
  ms?: number;
}

export type Order =
  /** With `beat`, the timers that renew a lease fire first. */
  | { go: { now: number; beat: boolean } }
  /** The request that is under way runs out of time. */
  | { timeOut: true };

export type Report = { boundary: Boundary } | { broke: string[] };
