import { configuredSources } from "../../adapters/sources/configured.ts";
import { forgeScope, isReviewedOnForge } from "../../core/config/forge.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import type { NoticeItem } from "../../core/records/notice.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Wait, WaitOperation } from "../../core/records/wait.ts";
import { isNeed } from "../../core/wording/needs.ts";
import type { MatterKind } from "../../core/wording/notices.ts";
import { NEED_PAGES, pageOfNeed, pageOfSubject } from "../../core/wording/pages.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { openReplyChannel } from "../../domain/outward/replies.ts";
import { mayApproveUnread } from "../../domain/outward/unread-approval.ts";
import type { Project } from "../../domain/project.ts";
import { blockingGates } from "../../domain/tasks/approval.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { getOutboxItem } from "../../store/outbox.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { rowsWhere } from "../../store/rows.ts";
import { getSignal } from "../../store/signals/read.ts";

/** What to type in a comment, in place of each operation. */
const COMMENTS: Partial<Record<WaitOperation, string>> = {
  inbox: "/hearsay accept <what a fix must do>",
  "cluster reopen": "/hearsay reopen",
  "task start": "/hearsay fix",
  "task publish": "/hearsay publish",
  "task link": "/hearsay link",
  "task merge": "/hearsay merge",
  "task rollback": "/hearsay rollback",
};

/** These may be the machine's fault, so a second proof comes before a waiver. */
const MACHINE_GATES = ["setup_failed", "command_missing"];

export interface Target extends Partial<Pick<Wait, "operation" | "input">> {
  kind: MatterKind;
  subject: string;
  /** Left out if it has none, or the destination may not know of it. */
  problem?: Pick<Cluster, "cluster_id" | "critical">;
  /** For a shell. */
  command: string;
}

/** Where to act: on the forge if it can be done there, else on the dashboard, else with the command. */
export async function placeToAct(project: Project, target: Target): Promise<Pick<NoticeItem, "url" | "command">> {
  const { kind, subject, problem, command } = target;
  const pull = await findPullUrl(project, target);
  const comment = await findComment(project, target);
  if (pull && isDoneInPull(project, target)) return { url: pull, command: comment ?? null };
  // The dashboard has no page for a person's pull request.
  if (target.input?.pull) return { url: pull, command: (pull && comment) || command };
  const issue = problem ? await findIssueUrl(project, problem.cluster_id) : null;
  if (issue && comment) return { url: issue, command: comment };
  const page = dashboardUrl(kind, subject);
  return page ? { url: page, command: null } : { url: pull ?? issue, command };
}

/** Where to read about a problem. */
export async function placeToRead(project: Project, cluster_id: string): Promise<string | null> {
  return (await findIssueUrl(project, cluster_id)) ?? dashboardUrl("decide", cluster_id);
}

/**
 * Where to act on something that the destination may not read. `whole` is the project with all of its records. The link
 * leads only into the project's own repository, where the forge decides who may read, and never to a security problem.
 */
export async function placeOfWithheld(
  whole: Project,
  { kind, subject, problem }: Pick<Target, "kind" | "subject" | "problem">,
): Promise<string | null> {
  const { forge } = whole.config;
  if (forge.kind === "git" || !problem || problem.critical === "security") return dashboardUrl(kind, subject);
  const own = forgeScope(forge);
  const [issue] = await listIssues(whole, { ...own, cluster_id: problem.cluster_id });
  // A public issue under "critical" would give away what a private report of the same problem says.
  const revealsPrivateReport = kind === "critical" && issue?.visibility === "public";
  const issueUrl = revealsPrivateReport ? null : webAddress(issue?.source_url);
  return (await findPullUrl(whole, { subject })) ?? issueUrl ?? dashboardUrl(kind, subject);
}

function isDoneInPull({ config }: Project, { kind, operation }: Target): boolean {
  if (operation === "task publish" || operation === "task cancel" || operation === "task start") return false;
  return kind === "merge" || (kind === "review" && isReviewedOnForge(config));
}

async function findComment(
  project: Project,
  { kind, subject, problem, operation, input }: Target,
): Promise<string | undefined> {
  const { db } = project.store;
  // Whoever can read the issue would read the comment.
  if (!operation || isSwitchedOff(project.config, "track") || problem?.critical === "security") return undefined;
  if (kind === "blocked" && operation === "task show") {
    const gates = await blockingGates(db, await latestAttempt(db, subject));
    if (gates.some((gate) => MACHINE_GATES.includes(gate))) return "/hearsay prove";
    if (gates.length > 0) return "/hearsay waive <gate> <reason>";
  }
  // With the head in it, an old notice gives no go-ahead to a later push.
  if (operation === "contribution prove") return `/hearsay prove ${input?.head}`;
  if (kind !== "reply" || operation !== "outbox show") return COMMENTS[operation];
  const item = await getOutboxItem(db, String(input?.outbox_id));
  const issue = problem && (await findIssue(project, problem.cluster_id));
  if (!issue || !(await mayApproveUnread(db, item, issue.visibility))) return undefined;
  return openReplyChannel(project, await getSignal(db, item.signal_id)) && "/hearsay reply";
}

/** The task's open pull request, or the person's pull request that the wait names. */
async function findPullUrl(
  { config: { forge }, store: { db } }: Project,
  { subject, input }: Pick<Target, "subject" | "input">,
): Promise<string | null> {
  if (forge.kind === "git") return null;
  if (typeof input?.pull === "number") {
    const key = { ...forgeScope(forge), number: input.pull };
    return webAddress((await rowsWhere(db, "source_pulls", key).select("url").executeTakeFirst())?.url);
  }
  const own = await pullRequestOf(db, subject);
  return own?.state === "open" ? webAddress(own.url) : null;
}

async function findIssueUrl(project: Project, cluster_id: string): Promise<string | null> {
  return webAddress((await findIssue(project, cluster_id))?.source_url);
}

/** The problem's first issue in a repository that the config names. Any other report's link is a stranger's text. */
async function findIssue(project: Project, cluster_id: string): Promise<Issue | undefined> {
  const repositories = configuredSources(project).map(({ source }) => `${source.source} ${source.name}`.toLowerCase());
  return (await listIssues(project, { cluster_id })).find(({ source, source_scope }) =>
    repositories.includes(`${source} ${source_scope}`.toLowerCase()),
  );
}

type Issue = Pick<Signal, "source" | "source_scope" | "source_url" | "visibility">;

/** The open ones first, and then the oldest. */
function listIssues(
  { store }: Project,
  match: { cluster_id: string; source?: string; source_scope?: string },
): Promise<Issue[]> {
  return rowsWhere(store.db, "signals", { ...match, historical: false })
    .select(["source", "source_scope", "source_url", "visibility"])
    .where("source", "in", FORGE_KINDS)
    .whereRef("thread", "=", "source_id")
    .orderBy("source_state", "desc")
    .orderBy("created_at")
    .execute();
}

/** `hearsay serve --public-url` sets the variable for its engine. */
function dashboardUrl(kind: MatterKind, subject: string): string | null {
  const site = webAddress(process.env.HEARSAY_PUBLIC_URL);
  if (!site) return null;
  const own = kind === "parked" ? undefined : pageOfSubject(encodeURIComponent(subject));
  const page = isNeed(kind) && (NEED_PAGES[kind].tab || !own) ? pageOfNeed(kind) : own;
  return new URL(page ?? "/", site).href;
}

/** The URL in its encoded form, which holds no space or angle bracket. Null unless it is http or https. */
function webAddress(url: string | null | undefined): string | null {
  return url && /^https?:\/\//.test(url) && URL.canParse(url) ? new URL(url).href : null;
}
