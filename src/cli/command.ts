import type { OperationName, ResultOf } from "../operations/index.ts";
import type { ServeInput } from "../operations/server/index.ts";
import type { SessionOptions } from "../operations/session.ts";
import type { Part } from "./terminal/layout.ts";

export type Input = Record<string, unknown>;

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
  /** The result for people, as text or as a list of paragraphs. Its strings are already free of terminal control codes. */
  present(result: ResultOf<Name>, input: Input): string | Part[];
  /** What `--json` prints, where that is not the whole result. */
  json?(result: ResultOf<Name>): unknown;
  /** For stderr, with or without `--json`: what was left out of the result. */
  warnings?(result: ResultOf<Name>): string;
  /** By flag: what to write to the file that it names, after the result is printed. Only this face has files. */
  files?: Record<string, (result: ResultOf<Name>) => string | Promise<string>>;
  /** For a command that goes on to serve a project until Ctrl-C. Its output gains `url` and `link`. */
  servesHttp?(result: ResultOf<Name>, input: Input): ServeRequest | undefined;
  /** For a command that speaks a protocol on stdout, such as MCP. What `present` says goes to stderr. */
  servesStdio?(result: ResultOf<Name>, options: SessionOptions): Promise<void>;
  exitCode?(result: ResultOf<Name>): number;
  /** Asks at a terminal about a result that is only a preview. Returns the input to run again with, if a person agrees. */
  ask?(result: ResultOf<Name>, input: Input): Promise<Input | undefined>;
}

export interface ServeRequest {
  /** The demo's project, with a SQLite store of its own. Left out, the project that the command was given. */
  dir?: string;
  settings: ServeInput;
}

export const LIMIT_FLAG = { "--limit <n>": "at most this many" };
/** For a command that can be tied to what its caller read. The second is for one that acts on several records. */
export const SEEN_FLAG = { "--seen <state-tag>": "refuse if it has changed since it had this state_tag" };
export const SEEN_FLAGS = { "--seen <state-tag>...": "the state_tag of each; one that has changed since is refused" };

/** By the operation's name, which is also the words to type: `task merge`. */
export type Commands = { [Name in OperationName]?: CommandSpec<Name> };

export type NamedCommand = CommandSpec & { name: OperationName };
