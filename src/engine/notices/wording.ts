import { configuredSources } from "../../adapters/sources/configured.ts";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import type { Notice, NoticeItem, NoticeSection } from "../../core/records/notice.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { listOf, oneLine } from "../../core/text.ts";
import { isNeed, NEEDS } from "../../core/wording/needs.ts";
import { describeMatters, isAlarm, MATTER_KINDS } from "../../core/wording/notices.ts";
import type { Project } from "../../domain/project.ts";
import { AudienceView, type VisibleProblem } from "../../stages/inbox/audience.ts";
import { describeState } from "../../stages/inbox/digest-markdown.ts";
import { listStuckPolls } from "../../stages/tracker/commands/polls.ts";
import { clearedStore } from "../../store/clearance/index.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { sourceState } from "../../store/sources.ts";
import { type Agenda, readAgenda } from "../agenda.ts";
import { countQueues } from "../queues.ts";
import { STEPS } from "../steps.ts";
import { placeOfWithheld, placeToAct, type Target } from "./links.ts";
import { isRollback, type Matter, waitId } from "./matters.ts";

/** A section lists this many, and counts the rest. */
const MOST_ITEMS = 20;
const MOST_SUMMARISED = 3;
const LONGEST_TITLE = 120;
const LONGEST_WHY = 300;
/** An id that Hearsay made says nothing. An imported record may bring any text as its problem's id. */
const OWN_ID = /^[cto]-[\da-z]{10}$/;
const SHOW: Partial<Record<string, string>> = { c: "cluster show", t: "task show", o: "outbox show" };

/** What a notice says, without what identifies it. */
export type Content = Pick<Notice, "summary" | "urgent" | "sections" | "note">;

/** The project as a destination may see it. Every word of a notice is read through this. */
interface Reader {
  project: Project;
  agenda: Agenda;
  view: AudienceView;
}

type Words = Pick<NoticeItem, "why"> & Pick<Target, "operation" | "input" | "command">;

export async function wordMatters(whole: Project, clearance: Visibility, matters: readonly Matter[]): Promise<Content> {
  const project = { ...whole, store: await clearedStore(whole.store, clearance) };
  const reader = {
    project,
    agenda: await readAgenda(project, STEPS),
    view: new AudienceView(project.store, clearance),
  };
  const queues: Partial<Record<string, number>> = await countQueues(whole);
  const sections: NoticeSection[] = [];
  let hasWithheld = false;
  for (const kind of MATTER_KINDS) {
    const some = matters.filter((each) => each.kind === kind);
    if (some.length === 0) continue;
    const items: NoticeItem[] = [];
    for (const matter of some.slice(0, MOST_ITEMS)) {
      const item = await wordItem(reader, matter);
      hasWithheld ||= !item;
      items.push(item ?? (await wordWithheld(whole, clearance, matter)));
    }
    const heading = describeMatters(kind, queues[kind] || some.length);
    sections.push({ kind, heading, count: some.length, items });
  }
  const headings = sections.map(({ heading }) => heading);
  return {
    summary: listOf(headings.length > MOST_SUMMARISED ? [...headings.slice(0, MOST_SUMMARISED), "more"] : headings),
    urgent: matters.some(({ kind }) => isAlarm(kind)),
    sections,
    note: hasWithheld ? `Some details are left out, since this destination's clearance is ${clearance}.` : null,
  };
}

/** Undefined if the destination may not know what it is about. */
async function wordItem(reader: Reader, matter: Matter): Promise<NoticeItem | undefined> {
  const { kind, subject } = matter;
  if (kind === "source") return wordSource(reader, subject);
  const problem = await findProblem(reader, subject);
  const words = await findWords(reader, matter, problem);
  if (!words) return undefined;
  const { url, command } = await placeToAct(reader.project, { ...words, kind, subject, problem });
  // A link in the text would be defused, and the item has it anyway.
  const why = words.why && oneLine(url ? words.why.replace(url, "its pull request") : words.why, LONGEST_WHY);
  const title = problem ? oneLine(problem.title, LONGEST_TITLE) : null;
  return { subject: subject === kind ? null : subject, title, why, url, command };
}

async function findWords(
  { project, agenda, view }: Reader,
  { kind, subject, step, wait_id }: Matter,
  problem: VisibleProblem | undefined,
): Promise<Words | undefined> {
  if (kind === "parked") {
    // Any other subject, such as a source's key, can name a private place.
    if (!problem && view.audience !== "private") return undefined;
    const failures = [...agenda.parked, ...(await listStuckPolls(project))];
    const failure = failures.find((each) => each.subject === subject && each.step === step);
    if (failure?.retry_at) return { why: `${step} keeps failing: ${failure.error}`, command: "hearsay status" };
    return failure && { why: `${step} failed: ${failure.error}`, command: `hearsay retry ${subject}` };
  }
  if (kind === "rollback") return agenda.waiting.find((wait) => wait.subject === subject && isRollback(wait));
  if (wait_id) return agenda.waiting.find((wait) => waitId(wait) === wait_id);
  if (isNeed(kind) && subject === kind) return { why: null, command: `hearsay ${NEEDS[kind].command}` };
  // A public title under "critical" would give away what a private report of the same problem says.
  if (!problem || (kind === "critical" && !problem.critical)) return undefined;
  const { status, why } = problem;
  const isUndecided = status === "escalated" || INBOX_STATES.includes(status);
  return {
    why: status === "clustered" ? why : `${describeState(problem)}; ${why}`,
    operation: isUndecided ? "inbox" : "cluster show",
    command: `hearsay cluster show ${subject}`,
  };
}

/** A source's key can name a private place, so it goes only where some of its reports may go. */
async function wordSource({ project, view }: Reader, key: string): Promise<NoticeItem> {
  const { db } = project.store;
  const item = { subject: key, title: null, url: null, command: "hearsay doctor" };
  if (view.audience === "private") return { ...item, why: (await sourceState(db, key)).gap };
  const { source, config } = configuredSources(project).find((each) => each.key === key) ?? {};
  const scope = { source: source?.source, source_scope: source?.name };
  const isKnown = await rowsWhere(db, "signals", scope).select("signal_id").limit(1).executeTakeFirst();
  return { ...item, subject: isKnown ? key : null, why: `not all of this ${config?.kind} source could be read` };
}

/** Says only that something of its kind waits, and where someone who is cleared finds it. */
async function wordWithheld(whole: Project, clearance: Visibility, { kind, subject }: Matter): Promise<NoticeItem> {
  const { db } = whole.store;
  const cluster_id = await problemIdOf(db, subject);
  const problem = await rowsWhere(db, "clusters", { cluster_id }).select(["cluster_id", "critical"]).executeTakeFirst();
  // An earlier notice may have given this id with a public title, which "critical" would then say too much about.
  const seen = rowsWhere(db, "signals", { cluster_id }).where(new AudienceView(whole.store, clearance).signalIsVisible);
  const revealsPrivateReport =
    kind === "critical" && Boolean(await seen.select("signal_id").limit(1).executeTakeFirst());
  const id = OWN_ID.test(subject) && !revealsPrivateReport ? subject : null;
  const url = await placeOfWithheld(whole, { kind, subject: id ?? "", problem });
  const command = id ? `${SHOW[id.charAt(0)]} ${id}` : kind === "critical" ? "inbox" : "status";
  return { subject: id, title: null, why: null, url, command: `hearsay ${command}` };
}

async function findProblem({ project, view }: Reader, subject: string): Promise<VisibleProblem | undefined> {
  const { db } = project.store;
  const cluster_id = await problemIdOf(db, subject);
  const [problem] = await view.describe(await rowsWhere(db, "clusters", { cluster_id }).selectAll().execute());
  return problem;
}

async function problemIdOf(db: Db, subject: string): Promise<string> {
  const task = await rowsWhere(db, "tasks", { task_id: subject }).select("cluster_id").executeTakeFirst();
  const reply = await rowsWhere(db, "outbox", { outbox_id: subject }).select("cluster_id").executeTakeFirst();
  return (task ?? reply)?.cluster_id ?? subject;
}
