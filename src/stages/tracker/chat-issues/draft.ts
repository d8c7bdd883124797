import { defuse } from "../../../adapters/markup/defuse.ts";
import { inert } from "../../../core/control-characters.ts";
import { type HearsayError, refused } from "../../../core/errors.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import { isChat, isReport, type Signal } from "../../../core/records/signal.ts";
import { fenced, oneLine } from "../../../core/text.ts";
import { autoApprover, isSwitchedOff, switchedOffError } from "../../../domain/outward/door.ts";
import { loadStatusWording } from "../../../domain/outward/status-wording.ts";
import type { Project } from "../../../domain/project.ts";
import { preview } from "../../../domain/reports/own-text.ts";
import { statesProblem } from "../../../domain/reports/threads.ts";
import { clusterFamily, getCluster } from "../../../store/clusters.ts";
import { enqueue, listOutbox } from "../../../store/outbox.ts";
import type { Db } from "../../../store/schema.ts";
import { signalsOf } from "../../../store/signals/read.ts";
import { stableId } from "../../../system/ids.ts";
import { fullName, isSameRepository, linkTo } from "../naming.ts";
import { readIssues } from "../problem.ts";
import { readRepositories, type TrackedRepository } from "../repositories.ts";

const LONGEST_TITLE = 120;
const LONGEST_QUOTATION = 4000;

/** Where Hearsay opens issues. It has to be a source, since that is how the issue becomes part of its problem. */
export function chooseRepository(
  { config }: Project,
  repositories: readonly TrackedRepository[],
): TrackedRepository | undefined {
  const named = (repo: string): TrackedRepository | undefined =>
    repositories.find(({ source_scope }) => source_scope === repo.toLowerCase());
  if (config.tracker.repo) return named(config.tracker.repo);
  return (config.forge.kind === "git" ? undefined : named(config.forge.repo)) ?? repositories[0];
}

/** Why the problem cannot get an issue that quotes `lead`, or nothing if it can. */
export async function findRefusal(
  db: Db,
  repositories: readonly TrackedRepository[],
  cluster_id: string,
  lead: Signal | undefined,
): Promise<HearsayError | undefined> {
  const signals = await signalsOf(db, cluster_id);
  const show = `\`hearsay cluster show ${cluster_id}\` lists its reports.`;
  if (signals.some(({ critical }) => critical === "security"))
    return refused(
      "security_problem",
      `${cluster_id} is a security problem, which no issue may show.`,
      "Track it in a private advisory.",
    );
  const issue = (await readIssues(db, signals)).find((each) => repositories.some((one) => isSameRepository(one, each)));
  if (issue) return refused("has_issue", `${cluster_id} already has the issue ${fullName(issue)}.`, show);
  if (lead?.cluster_id !== cluster_id || !isQuotable(lead))
    return refused("not_public", `${cluster_id} has no public report, and an issue may quote no other.`, show);
  if ((await getCluster(db, cluster_id)).status !== "closed") return undefined;
  return refused("problem_closed", `${cluster_id} is closed.`, `Run \`hearsay cluster reopen ${cluster_id}\` first.`);
}

function isQuotable(signal: Signal): boolean {
  return signal.visibility === "public" && isReport(signal) && statesProblem(signal);
}

/** The report that the issue quotes: the first public one, and from chat if there is one. */
export function chooseLead(signals: readonly Signal[]): Signal | undefined {
  const quotable = signals.filter(isQuotable);
  return quotable.find(isChat) ?? quotable[0];
}

/** The issues that were asked for, for this problem or one that is merged into it, and not withdrawn. */
export async function listIssueDrafts(db: Db, cluster_id: string): Promise<OutboxItem[]> {
  const drafts: OutboxItem[] = [];
  for (const id of await clusterFamily(db, cluster_id))
    drafts.push(...(await listOutbox(db, { cluster_id: id, kinds: ["issue"] })));
  return drafts.filter(({ withdrawn_at }) => !withdrawn_at);
}

/** The issue's title on the first line, and then its body, so that `outbox edit` can change both. */
export async function writeIssue(project: Project, lead: Signal): Promise<string> {
  const word = await loadStatusWording(project);
  // Only this one message is quoted, since a draft and an issue are erased along with it alone.
  const text = [...lead.verbatim_excerpt.trim()];
  const quotation = text.slice(0, LONGEST_QUOTATION).join("") + (text.length > LONGEST_QUOTATION ? "…" : "");
  const title = oneLine(lead.title.trim() || lead.inferred_problem || preview(lead, LONGEST_TITLE), LONGEST_TITLE);
  const source = lead.source.replace(/[^\p{L}\p{N} ]/gu, "").replace(/^./, (first) => first.toUpperCase());
  const link = linkTo(lead);
  const place = word(lead.language, { name: "reported_in", value: link ? `[${source}](${link})` : source });
  return [defuse(title), place, fenced(defuse(inert(quotation)), "text")].join("\n\n");
}

/** Puts an issue for the problem in the outbox. Asking again gives the same one, unless that was cancelled. */
export async function draftIssue(project: Project, id: string): Promise<OutboxItem> {
  const { store, config } = project;
  if (isSwitchedOff(config, "track")) throw switchedOffError("track");
  const repositories = await readRepositories(project);
  const repository = chooseRepository(project, repositories);
  if (!repository) {
    const lacks = config.tracker.repo ? `tracker.repo is ${config.tracker.repo}, which is not` : "No repository is";
    throw refused("no_tracker", `${lacks} a GitHub or Gitea source.`, "Add it to `sources` in hearsay.yaml.");
  }
  const { cluster_id } = await getCluster(store.db, id);
  const lead = chooseLead(await signalsOf(store.db, cluster_id));
  const refusal = await findRefusal(store.db, repositories, cluster_id, lead);
  if (refusal || !lead) throw refusal;
  const body = await writeIssue(project, lead);
  return store.transaction(async (tx) => {
    const earlier = await listIssueDrafts(tx, cluster_id);
    const live = earlier.find(({ status }) => status !== "cancelled");
    if (live) return live;
    const idempotency_key = stableId("issue", [cluster_id, String(earlier.length)]);
    const effects = [`open an issue in ${repository.source_scope}, with the first line as its title`];
    const intent = {
      idempotency_key,
      signal_id: lead.signal_id,
      body,
      effects,
      approved_by: autoApprover(config, "track"),
    };
    await enqueue(tx, cluster_id, [{ kind: "issue", task_id: null, asserts: [], ...intent }], store.now());
    return (await listOutbox(tx, { idempotency_key }))[0] as OutboxItem;
  });
}
