import type { Config } from "../../core/config/config.ts";
import { mayReach, type Signal } from "../../core/records/signal.ts";
import type { Task, WorkerReport } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import { getCluster } from "../../store/clusters.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { fileRole } from "../../verify/file-role.ts";
import { isAgent } from "../agents/waits.ts";
import type { Project } from "../project.ts";
import { mentionsSecurity } from "../reports/cues/cues.ts";
import { findPrivateQuotes } from "../reports/private-quotes.ts";

/** A report needs more than these to be taken for a security report. Here a false alarm costs only a plainer title. */
const SECURITY_WORDS = /\b(?:security|attackers?|exploit\w*|malicious|vulnerab\w+|use.after.free|buffer overflow)\b/i;

export async function isSecurityFix(db: Db, { cluster_id }: Task): Promise<boolean> {
  return (await getCluster(db, cluster_id)).critical === "security";
}

/**
 * Whether these words about a fix may go into a commit or a pull request. They may not if the problem is one of
 * security or they speak of one, if they quote a report that is not public, or if their `worker` is a program that
 * could read such a report: a model can retell what it does not quote.
 */
export async function mayPublishWords(
  { store, config }: Project,
  task: Task,
  texts: readonly string[],
  worker?: string,
): Promise<boolean> {
  if (await isSecurityFix(store.db, task)) return false;
  const said = texts.filter((text) => text !== "");
  if (said.some((text) => SECURITY_WORDS.test(text) || mentionsSecurity(text))) return false;
  if (worker && isProgram(worker)) {
    const clearance = isAgent(worker) ? (config.agents.worker?.clearance ?? "public") : "private";
    const read = (await signalsOf(store.db, task.cluster_id)).filter(({ visibility }) =>
      mayReach(visibility, clearance),
    );
    // Whoever can read a private repository's commits can read its issues too.
    if (read.some((signal) => signal.visibility !== "public" && !isOnForge(config, signal))) return false;
  }
  return (await findPrivateQuotes(store.db, said)).size === 0;
}

export function wordsOf({ subject = "", summary, hypothesis }: WorkerReport): string[] {
  return [subject, summary, hypothesis];
}

export function isOnForge({ forge }: Config, { source, source_scope }: Signal): boolean {
  return forge.kind !== "git" && source === forge.kind && source_scope === forge.repo.toLowerCase();
}

/** A subject that says no more than the diff does. */
export function neutralSubject(files: readonly string[]): string {
  const [file = "the code"] = [...files.filter((path) => fileRole(path) === "source"), ...files];
  return `Update ${file.split("/").at(-1)}`;
}
