import type { Insertable, Selectable } from "kysely";
import type { Assessment } from "../core/records/decision.ts";
import { getDecision } from "./decisions.ts";
import { eraseMessages } from "./outbox.ts";
import { resolveId } from "./resolve-id.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, ProposalRow, Tables } from "./schema.ts";
import { insertRows, updateRows } from "./writing.ts";

export type StoredProposal = Selectable<Tables["proposals"]>;

const ERASED = "(erased with a report that it rested on)";

export async function getProposal(db: Db, id: string): Promise<StoredProposal> {
  const proposal_id = await resolveId(db, "proposals", id);
  return db.selectFrom("proposals").selectAll().where("proposal_id", "=", proposal_id).executeTakeFirstOrThrow();
}

export function latestProposal(db: Db, cluster_id: string): Promise<StoredProposal | undefined> {
  const ofProblem = db.selectFrom("proposals").selectAll().where("cluster_id", "=", cluster_id);
  return ofProblem.orderBy("sequence", "desc").limit(1).executeTakeFirst();
}

/** Stores a proposal and the signals that the model read for it. It supersedes the problem's waiting proposal. */
export async function addProposal(tx: Db, proposal: Insertable<ProposalRow>, signal_ids: string[]): Promise<void> {
  const { proposal_id, cluster_id } = proposal;
  await updateRows(tx, "proposals", { cluster_id, status: "waiting" }, { status: "superseded" });
  await tx.insertInto("proposals").values(proposal).execute();
  const read = signal_ids.map((signal_id) => ({ proposal_id, signal_id }));
  await insertRows(tx, "proposal_signals", read);
}

export async function updateProposal(tx: Db, proposal_id: string, changes: Partial<ProposalRow>): Promise<void> {
  await tx.updateTable("proposals").set(changes).where("proposal_id", "=", proposal_id).execute();
}

export async function signalsReadFor(db: Db, proposal_id: string): Promise<string[]> {
  const rows = await rowsWhere(db, "proposal_signals", { proposal_id }).select("signal_id").execute();
  return rows.map(({ signal_id }) => signal_id);
}

/** A model may have repeated the signal anywhere, so all that it wrote after reading it goes. */
export async function eraseProposalsFrom(tx: Db, signal_id: string): Promise<void> {
  const affected = await tx
    .selectFrom("proposals")
    .innerJoin("proposal_signals", "proposal_signals.proposal_id", "proposals.proposal_id")
    .select(["proposals.proposal_id", "status", "decision_id"])
    .where("signal_id", "=", signal_id)
    .execute();
  for (const { proposal_id, status, decision_id } of affected) {
    const after = status === "waiting" ? "superseded" : status;
    await updateProposal(tx, proposal_id, { proposed: null, note: ERASED, status: after });
    if (decision_id) await eraseDecision(tx, decision_id);
  }
}

async function eraseDecision(tx: Db, decision_id: string): Promise<void> {
  const { cluster_id, reason, assessment } = await getDecision(tx, decision_id);
  await updateRows(tx, "decisions", { decision_id }, { reason: ERASED, assessment: withoutWords(assessment) });
  await updateRows(tx, "moves", { cluster_id, reason }, { reason: ERASED });
  await eraseMessages(tx, { idempotency_key: `question-${decision_id}` });
}

function withoutWords({ statements, drafted, bug, feature }: Assessment): Assessment {
  return {
    statements,
    drafted,
    reproduced_behaviour: [],
    inferences: [],
    product_fit: ERASED,
    impact: ERASED,
    alternatives: [],
    evidence_gaps: [],
    risk: ERASED,
    cost: ERASED,
    source_links: [],
    bug: bug && { environments: [], reproduction: bug.reproduction, steps: ERASED },
    feature: feature && { user_outcome: ERASED, smallest_experiment: ERASED, stop_when: ERASED },
  };
}
