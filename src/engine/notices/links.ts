import { configuredSources } from "../../adapters/sources/configured.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import type { NoticeItem } from "../../core/records/notice.ts";
import type { WaitOperation } from "../../core/records/wait.ts";
import { isNeed } from "../../core/wording/needs.ts";
import type { MatterKind } from "../../core/wording/notices.ts";
import { NEED_PAGES, pageOfNeed, pageOfSubject } from "../../core/wording/pages.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import type { Project } from "../../domain/project.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { rowsWhere } from "../../store/rows.ts";

/** What to type in a comment on the issue, in place of each operation. */
const COMMENTS: Partial<Record<WaitOperation, string>> = {
  inbox: "/hearsay accept <what a fix must do>",
  "task start": "/hearsay fix",
  "cluster reopen": "/hearsay reopen",
};

export interface Target {
  kind: MatterKind;
  subject: string;
  /** Its problem, if the destination may know of it. */
  cluster_id?: string;
  operation?: WaitOperation | null;
  /** For a shell. */
  command: string;
}

/** Where to act: on the forge if it can be done there, else on the dashboard, else with the command. */
export async function placeToAct(project: Project, target: Target): Promise<Pick<NoticeItem, "url" | "command">> {
  const { kind, subject, cluster_id, operation, command } = target;
  const pull = await pullRequestOf(project.store.db, subject);
  const pullUrl = pull?.state === "open" ? webAddress(pull.url) : null;
  if (pullUrl && operation !== "task start" && (kind === "merge" || (kind === "review" && isReviewedOnForge(project))))
    return { url: pullUrl, command: null };
  const issueUrl = cluster_id ? await findIssueUrl(project, cluster_id) : null;
  const comment = operation && !isSwitchedOff(project.config, "track") && COMMENTS[operation];
  if (issueUrl && comment) return { url: issueUrl, command: comment };
  const page = dashboardUrl(kind, subject);
  return page ? { url: page, command: null } : { url: pullUrl ?? issueUrl, command };
}

/** Where to read about a problem. */
export async function placeToRead(project: Project, cluster_id: string): Promise<string | null> {
  return (await findIssueUrl(project, cluster_id)) ?? dashboardUrl("decide", cluster_id);
}

function isReviewedOnForge({ config: { forge } }: Project): boolean {
  return forge.kind !== "git" && forge.review === "forge";
}

/** The problem's first issue in a repository that the config names. Any other report's link is a stranger's text. */
async function findIssueUrl(project: Project, cluster_id: string): Promise<string | null> {
  const repositories = configuredSources(project).map(({ source }) => `${source.source} ${source.name}`.toLowerCase());
  const issues = await rowsWhere(project.store.db, "signals", { cluster_id, historical: false })
    .select(["source", "source_scope", "source_url"])
    .where("source", "in", FORGE_KINDS)
    .whereRef("thread", "=", "source_id")
    .orderBy("source_state", "desc")
    .orderBy("created_at")
    .execute();
  const issue = issues.find(({ source, source_scope }) =>
    repositories.includes(`${source} ${source_scope}`.toLowerCase()),
  );
  return webAddress(issue?.source_url);
}

/** `hearsay serve --public-url` sets the variable for its engine. A source has no page with its cure. */
function dashboardUrl(kind: MatterKind, subject: string): string | null {
  const site = webAddress(process.env.HEARSAY_PUBLIC_URL);
  if (!site || kind === "source") return null;
  const own = kind === "parked" ? undefined : pageOfSubject(encodeURIComponent(subject));
  const page = isNeed(kind) && (NEED_PAGES[kind].tab || !own) ? pageOfNeed(kind) : own;
  return new URL(page ?? "/", site).href;
}

/** The URL in its encoded form, which holds no space or angle bracket. Null unless it is http or https. */
function webAddress(url: string | null | undefined): string | null {
  return url && /^https?:\/\//.test(url) && URL.canParse(url) ? new URL(url).href : null;
}
