import { sql } from "kysely";
import { NEEDS, type Need, type NeedKind } from "../../core/needs.ts";
import { type Actor, clearanceOf, permits } from "../../core/roles.ts";
import type { Agenda } from "../../engine/agenda.ts";
import type { AudienceView } from "../../stages/grouping/inbox/audience.ts";
import { countWaitingCandidates } from "../../store/candidates.ts";
import { listOutbox } from "../../store/outbox.ts";
import { knownProblems } from "./problems.ts";

type Waiting = Agenda["waiting"][number];

const MOST_ITEMS = 5;

/** Waits that no person can end. Sources have a section of their own. */
const NOT_PEOPLE = ["a source", "the forge", "the merge queue"];

const KIND_BY_STEP: Record<string, NeedKind> = {
  review: "review",
  publish: "merge",
  merge: "merge",
  release: "release",
  deliver: "reply",
  "lesson-proposal": "lesson",
};

function kindOf({ step, subject, command }: Waiting, held: ReadonlySet<string>): NeedKind {
  if (held.has(subject)) return "held";
  if (command.startsWith("hearsay proposal show")) return "proposal";
  if (step === "work") return command.startsWith("hearsay task start") ? "start" : "work";
  return KIND_BY_STEP[step] ?? (subject.startsWith("t-") ? "blocked" : "follow_up");
}

async function countUncertain(view: AudienceView): Promise<number> {
  const { total } = await view.store.db
    .selectFrom("signals")
    .select(({ fn }) => fn.countAll().as("total"))
    // In the words of the index `signals_in_doubt`, or it is not used.
    .where(sql<boolean>`relevance = 'uncertain' and historical = 0`)
    .where(view.maySee)
    .executeTakeFirstOrThrow();
  return Number(total);
}

/** What each wait is about, for those that the audience may know of. */
async function knownWaits(
  view: AudienceView,
  waiting: readonly Waiting[],
): Promise<Array<Waiting & { title: string }>> {
  const { db } = view.store;
  const tasks = await db
    .selectFrom("tasks")
    .crossJoin("clusters")
    .whereRef("clusters.cluster_id", "=", "tasks.cluster_id")
    .where("ended_at", "is", null)
    .where(knownProblems(view))
    .select(["tasks.task_id", "contract"])
    .execute();
  const goals = new Map(tasks.map(({ task_id, contract }) => [task_id, contract.goal]));
  return waiting
    .filter(({ on, subject }) => !NOT_PEOPLE.includes(on) && (!subject.startsWith("t-") || goals.has(subject)))
    .map((wait) => ({ ...wait, title: goals.get(wait.subject) ?? wait.why }));
}

/** What waits for this caller, the most pressing first. */
export async function readNeeds(
  view: AudienceView,
  actor: Actor,
  agenda: Agenda,
  counted: Partial<Record<NeedKind, number>>,
): Promise<Need[]> {
  const { db } = view.store;
  const held = new Set((await listOutbox(db, { statuses: ["held"] })).map(({ outbox_id }) => outbox_id));
  const waits = await knownWaits(view, agenda.waiting);
  const counts: typeof counted = {
    ...counted,
    screen: await countUncertain(view),
    case: await countWaitingCandidates(db),
  };
  return (Object.keys(NEEDS) as NeedKind[]).flatMap((kind) => {
    const own = waits.filter((wait) => kindOf(wait, held) === kind);
    const count = own.length + (counts[kind] ?? 0);
    if (count === 0 || !permits(actor, NEEDS[kind].permission)) return [];
    // A goal or a reason may draw on reports of any visibility.
    const shown = clearanceOf(actor) === "private" ? own.slice(0, MOST_ITEMS) : [];
    return { kind, count, items: shown.map(({ subject, title, why, command }) => ({ subject, title, why, command })) };
  });
}
