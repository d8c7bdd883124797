import { type Actor, permits } from "../../core/roles.ts";
import { NEEDS, type Need, type NeedKind } from "../../core/wording/needs.ts";
import type { Agenda } from "../../engine/agenda.ts";
import { countWaitingCandidates } from "../../store/candidates.ts";
import type { Db } from "../../store/schema.ts";
import { IS_UNCHECKED } from "../signal/queue.ts";

const MOST_ITEMS = 5;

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
  const tasks = await db.selectFrom("tasks").select(["task_id", "contract"]).where("ended_at", "is", null).execute();
  const goals = new Map(tasks.map(({ task_id, contract }) => [task_id, contract.goal]));
  const counts = { ...counted, screen: await countUncertain(db), case: await countWaitingCandidates(db) };
  return (Object.keys(NEEDS) as NeedKind[]).flatMap((kind) => {
    const waits = waiting.filter((wait) => wait.kind === kind);
    const count = waits.length + (counts[kind] ?? 0);
    if (count === 0 || !permits(actor, NEEDS[kind].permission)) return [];
    const items = waits.slice(0, MOST_ITEMS).map(({ subject, why, command, operation, input }) => ({
      subject,
      title: goals.get(subject) ?? why,
      why,
      command,
      operation,
      input,
    }));
    return { kind, count, items };
  });
}
