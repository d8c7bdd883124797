import type { Candidate, Proposal } from "../core/cases/candidate.ts";
import { stableId } from "../system/ids.ts";
import { countRows } from "./measures.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";

/** The id follows from the key, so it is known before the candidate is stored, and is the same in every clone. */
export function candidateId(key: string): string {
  return stableId("k", [key], 10);
}

/** Stores each key once, and returns the candidates that are new. One that was admitted or rejected stays so. */
export async function proposeCandidates(tx: Db, proposals: readonly Proposal[], at: string): Promise<Candidate[]> {
  const added: Candidate[] = [];
  for (const { key, origin, entrypoint, scenario, why, score, priority, draft_case } of proposals) {
    const proposal = { key, origin, entrypoint, scenario, why, score, priority, draft_case };
    const stored = await tx
      .insertInto("candidates")
      .values({ ...proposal, candidate_id: candidateId(key), status: "proposed", proposed_at: at })
      .onConflict((conflict) => conflict.column("candidate_id").doNothing())
      .returningAll()
      .executeTakeFirst();
    if (stored) added.push(stored);
  }
  return added;
}

/** Highest score first. */
export function listCandidates(db: Db, status?: Candidate["status"]): Promise<Candidate[]> {
  return rowsWhere(db, "candidates", { status }).selectAll().orderBy("score", "desc").orderBy("key").execute();
}

export function findCandidate(db: Db, candidate_id: string): Promise<Candidate | undefined> {
  return db.selectFrom("candidates").selectAll().where("candidate_id", "=", candidate_id).executeTakeFirst();
}

export function countWaitingCandidates(db: Db): Promise<number> {
  return countRows(db.selectFrom("candidates").where("status", "=", "proposed"));
}

export async function decideCandidate(
  tx: Db,
  candidate_id: string,
  decision: Pick<Candidate, "status" | "decided_by" | "decided_on" | "answers">,
): Promise<void> {
  await tx.updateTable("candidates").set(decision).where("candidate_id", "=", candidate_id).execute();
}
