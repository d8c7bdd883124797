/** How a program ended, and what it printed. */
export interface ProcessResult {
  ending: "exited" | "crashed" | "timed_out" | "not_started";
  exitCode: number | null;
  stdout: string;
  /** Both streams as they came, capped in size. Secrets are not yet removed. */
  log: string;
  durationMs: number;
}

/** A running program's stdin and stdout, for protocols that take turns. */
export interface Conversation {
  send(text: string | Uint8Array): void;
  received: AsyncIterable<string>;
}

export interface Program {
  argv: readonly string[];
  env: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  /** In place of `input`. The program is stopped once this settles, and `received` ends if it stops first. */
  converse?(conversation: Conversation): Promise<void>;
}
