import type { OperationName, ResultOf } from "../operations/index.ts";
import type { SessionOptions } from "../operations/session.ts";
import type { ServeRequest } from "./commands/serving.ts";

/**
 * How one operation looks on the command line. Arguments and flags become its input under their snake_case names.
 * Commands import operations only as types, so that `--help` loads none of them.
 */
interface CommandSpec<Name extends OperationName = OperationName> {
  summary: string;
  /** In commander's notation, with help: `{ "<task-id>": "the task" }`. */
  arguments?: Record<string, string>;
  /** Likewise. A flag whose value ends in `...` may be repeated: `--acceptance <text>...`. */
  flags?: Record<string, string>;
  examples: string[];
  /** The result for people. Its strings are already free of terminal control codes. */
  present(result: ResultOf<Name>, input: Record<string, unknown>): string;
  /** What `--json` prints, where that is not the whole result. */
  json?(result: ResultOf<Name>): unknown;
  /** For stderr, with or without `--json`: what was left out of the result. */
  warnings?(result: ResultOf<Name>): string;
  /** Writes the files that flags ask for, after the result is printed. It belongs here: only this face has files. */
  save?(result: ResultOf<Name>, input: Record<string, unknown>): Promise<void>;
  /** For a command that goes on to serve a project until Ctrl-C. Its output gains `url` and `link`. */
  servesHttp?(result: ResultOf<Name>, input: Record<string, unknown>): ServeRequest | undefined;
  /** For a command that speaks a protocol on stdout, such as MCP. What `present` says goes to stderr. */
  servesStdio?(result: ResultOf<Name>, options: SessionOptions): Promise<void>;
  exitCode?(result: ResultOf<Name>): number;
  /** For a result that is only a preview: the question to ask at a terminal. Agreeing runs it again with `--yes`. */
  confirm?(result: ResultOf<Name>): string | undefined;
  /** By input name: what else to ask once a person has agreed, unless a flag has answered it. */
  offers?: Record<string, Offer>;
}

export interface Offer {
  question: string;
  choices: Array<{ value: string; label: string; hint: string }>;
}

export const LIMIT_FLAG = { "--limit <n>": "at most this many" };
/** For a command that can be tied to what its caller read. The second is for one that acts on several records. */
export const SEEN_FLAG = { "--seen <state-tag>": "refuse if it has changed since it had this state_tag" };
export const SEEN_FLAGS = { "--seen <state-tag>...": "the state_tag of each; one that has changed since is refused" };

/** By the operation's name, which is also the words to type: `task merge`. */
export type Commands = { [Name in OperationName]?: CommandSpec<Name> };

export type NamedCommand = CommandSpec & { name: OperationName };
