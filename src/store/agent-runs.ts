import type { Insertable } from "kysely";
import type { AgentRun, Usage } from "../core/records/task.ts";
import { newId } from "../system/ids.ts";
import type { Db } from "./schema.ts";

export function addAgentRun(tx: Db, run: Omit<Insertable<AgentRun>, "run_id" | "log">): Promise<AgentRun> {
  return tx
    .insertInto("agent_runs")
    .values({ ...run, run_id: newId("run"), log: "" })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export type RunProgress = Pick<AgentRun, "log"> & Partial<Pick<AgentRun, "stop" | keyof Usage>>;

/** Saves what a run has printed so far and, once it has ended, why it stopped and what it cost. */
export async function saveRunProgress(tx: Db, run_id: string, progress: RunProgress): Promise<void> {
  await tx.updateTable("agent_runs").set(progress).where("run_id", "=", run_id).execute();
}
