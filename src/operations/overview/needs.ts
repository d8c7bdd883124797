import { type Actor, permits } from "../../core/roles.ts";
import { NEEDS, type Need, type NeedKind } from "../../core/wording/needs.ts";
import type { Agenda } from "../../engine/agenda.ts";
import { countWaitingCandidates } from "../../store/candidates.ts";
import { listOutbox } from "../../store/outbox.ts";
import { PAUSE } from "../../store/pauses.ts";
import type { Db } from "../../store/schema.ts";
import { IS_UNCHECKED } from "../signal/screening.ts";

type Waiting = Agenda["waiting"][number];

const MOST_ITEMS = 5;

/** Waits that are nobody's job. Sources and the pause have a section of their own. */
const NOT_PEOPLE = ["a source", "the forge", "the merge queue", PAUSE];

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

async function countUncertain(db: Db): Promise<number> {
  const { total } = await db
    .selectFrom("signals")
    .select(({ fn }) => fn.countAll().as("total"))
    .where(IS_UNCHECKED)
    .where("relevance", "=", "uncertain")
    .executeTakeFirstOrThrow();
  return Number(total);
}

/** What waits for this caller, the most pressing first. `counted` holds what no step waits for. */
export async function readNeeds(
  db: Db,
  actor: Actor,
  { waiting }: Agenda,
  counted: Partial<Record<NeedKind, number>>,
): Promise<Need[]> {
  const held = new Set((await listOutbox(db, { statuses: ["held", "failed"] })).map(({ outbox_id }) => outbox_id));
  const tasks = await db.selectFrom("tasks").select(["task_id", "contract"]).where("ended_at", "is", null).execute();
  const goals = new Map(tasks.map(({ task_id, contract }) => [task_id, contract.goal]));
  const counts = { ...counted, screen: await countUncertain(db), case: await countWaitingCandidates(db) };
  return (Object.keys(NEEDS) as NeedKind[]).flatMap((kind) => {
    const waits = waiting.filter((wait) => !NOT_PEOPLE.includes(wait.on) && kindOf(wait, held) === kind);
    const count = waits.length + (counts[kind] ?? 0);
    if (count === 0 || !permits(actor, NEEDS[kind].permission)) return [];
    const items = waits
      .slice(0, MOST_ITEMS)
      .map(({ subject, why, command }) => ({ subject, title: goals.get(subject) ?? why, why, command }));
    return { kind, count, items };
  });
}
