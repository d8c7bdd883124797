import type { Config } from "../../core/config/config.ts";
import { forgeScope } from "../../core/config/forge.ts";
import { mayReach, type Signal } from "../../core/records/signal.ts";
import type { Task, WorkerReport } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import { attachedTexts } from "../../store/attachments.ts";
import { getCluster } from "../../store/clusters.ts";
import type { Db } from "../../store/schema.ts";
import { type Scope, signalsOf } from "../../store/signals/read.ts";
import type { Git } from "../../system/git/git.ts";
import { fileRole } from "../../verify/file-role.ts";
import { isAgent } from "../agents/waits.ts";
import type { Project } from "../project.ts";
import { TELLING, weightOf } from "../reports/common-words.ts";
import { mentionsSecurity } from "../reports/cues/cues.ts";
import { stem } from "../reports/parse-text.ts";
import { findPrivateQuotes } from "../reports/private-quotes.ts";
import { readWords, UNSPACED } from "../reports/words.ts";

/** A report needs more than these to be taken for a security report. Here a false alarm costs only a plainer title. */
const SECURITY_WORDS = /\b(?:security|attackers?|exploit\w*|malicious|vulnerab\w+|use.after.free|buffer overflow)\b/i;
const UNSPACED_RUN = new RegExp(`(?=([${UNSPACED}]{3}))`, "gu");

export async function isSecurityFix(db: Db, { cluster_id }: Task): Promise<boolean> {
  return (await getCluster(db, cluster_id)).critical === "security";
}

/** Who wrote the words, and the patch that they are about, as a commit or a tree in `git`. */
interface Origin {
  worker: string;
  git: Git;
  patch: string;
}

/**
 * Whether these words about a fix may go into a commit or a pull request. They may not if the problem is one of
 * security or they speak of one, if they quote a report that the forge's readers cannot see, or if a program that
 * could read such a report repeats any detail of it.
 */
export async function mayPublishWords(
  project: Project,
  task: Task,
  texts: readonly string[],
  origin?: Origin,
): Promise<boolean> {
  const { db } = project.store;
  if (await isSecurityFix(db, task)) return false;
  const said = texts.filter((text) => text !== "");
  if (said.some((text) => SECURITY_WORDS.test(text) || mentionsSecurity(text))) return false;
  if (origin && isProgram(origin.worker) && (await repeatsPrivateDetail(project, task, said.join("\n"), origin)))
    return false;
  return (await findPrivateQuotes(db, said, forgeIssues(project.config))).size === 0;
}

/** A model can retell what it does not quote, so one name is enough, unless the contract or the code has it too. */
async function repeatsPrivateDetail(
  { store, config }: Project,
  task: Task,
  text: string,
  origin: Origin,
): Promise<boolean> {
  const clearance = isAgent(origin.worker) ? (config.agents.worker?.clearance ?? "public") : "private";
  const signals = await signalsOf(store.db, task.cluster_id);
  const isOpen = (signal: Signal): boolean => isOpenToForge(config, signal);
  const read = signals.filter((signal) => !isOpen(signal) && mayReach(signal.visibility, clearance));
  if (read.length === 0) return false;
  const textsOf = (some: Signal[]): string[] =>
    some.flatMap(({ title, verbatim_excerpt }) => [title, verbatim_excerpt]);
  const attached = [...(await attachedTexts(store.db, read)).values()].flat().map((file) => file.text);
  const hidden = listDetails([...textsOf(read), ...attached]);
  const known = listDetails([task.contract.goal, ...task.contract.acceptance, ...textsOf(signals.filter(isOpen))]);
  for (const detail of listDetails([text])) {
    if (!hidden.has(detail) || known.has(detail)) continue;
    if (!(await origin.git.try(["grep", "-qiIF", "-e", detail, origin.patch, "--"])).ok) return true;
  }
  return false;
}

/** The stems of uncommon words, long numbers, and every three characters in a row of a script without spaces. */
function listDetails(texts: readonly string[]): Set<string> {
  const details = new Set<string>();
  for (const text of texts) {
    for (const { key } of readWords(text)) if (weightOf(key) >= TELLING || /^\d{4,}$/.test(key)) details.add(stem(key));
    for (const [, run = ""] of text.matchAll(UNSPACED_RUN)) details.add(run);
  }
  return details;
}

export function wordsOf({ subject = "", summary, hypothesis }: WorkerReport): string[] {
  return [subject, summary, hypothesis];
}

/** Whether everyone who can read the forge's commits and pull requests can read this report too. */
export function isOpenToForge(config: Config, { visibility, source, source_scope }: Signal): boolean {
  const own = forgeIssues(config);
  return visibility === "public" || (source === own?.source && source_scope === own.source_scope);
}

/** The forge's own repository as a source, unless the project has given its issues a visibility of their own. */
function forgeIssues({ forge, sources }: Config): Scope | undefined {
  if (forge.kind === "git") return undefined;
  const own = forgeScope(forge);
  const entries = sources.filter(
    (source) => source.kind === forge.kind && source.repo.toLowerCase() === own.source_scope,
  );
  const isShared = entries.length > 0 && entries.every(({ visibility }) => !visibility);
  return isShared ? own : undefined;
}

/** A subject that says no more than the diff does. */
export function neutralSubject(files: readonly string[]): string {
  const [file = "the code"] = [...files.filter((path) => fileRole(path) === "source"), ...files];
  return `Update ${file.split("/").at(-1)}`;
}
