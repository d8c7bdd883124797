import { dateIn } from "../core/time/calendar.ts";
import type { Store } from "../store/store.ts";
import type { Git } from "../system/git/git.ts";
import type { Sandbox } from "../system/sandbox/index.ts";
import type { Settings } from "../system/settings.ts";
import type { Prover } from "../verify/proof/prover.ts";

/** What a structured log says in place of a message. It holds ids, numbers and Hearsay's own words, never outside text. */
interface LogEvent {
  name: string;
  level?: "info" | "warn" | "error";
  fields?: Record<string, string | number | undefined>;
}

/** One line about what is going on. With `done`, a face may show it as a count that updates in place. */
export interface Progress {
  message: string;
  done?: number;
  total?: number;
  /** For a structured log. With an empty message, only such a log shows it. */
  event?: LogEvent;
  /** The message is a line that another Hearsay process wrote. */
  relayed?: boolean;
}

/** Everything that a stage works with. */
export interface Project extends Settings {
  store: Store;
  /** Git in the user's own repository. */
  git: Git;
  /** Found on first use, since that starts a process. */
  sandbox(): Promise<Sandbox>;
  prover: Prover;
  /** Aborted on Ctrl-C, and when a step loses its lease. */
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** Today's date in the project's time zone, as YYYY-MM-DD. */
export function todayIn({ config, store }: Pick<Project, "config" | "store">): string {
  return dateIn(config.project.timezone, new Date(store.now()));
}
