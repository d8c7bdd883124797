import { sql } from "kysely";
import { INBOX_STATES, type State } from "../../core/lifecycle.ts";
import type { Paused } from "../../core/records/pause.ts";
import { type ModelSpend, modelSpendToday } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import { type Agenda, readAgendaWithPolls } from "../../engine/agenda.ts";
import { unsentNoticeStep } from "../../engine/notices/step.ts";
import { STEPS } from "../../engine/steps.ts";
import { countWaitingCandidates } from "../../store/candidates.ts";
import { countRows } from "../../store/measures.ts";
import { listPauses } from "../../store/pauses.ts";
import type { Db } from "../../store/schema.ts";
import { type DriftNotice, describeDrift } from "../../system/checkout/drift.ts";

export interface StatusView extends Agenda {
  signals: number;
  /** Problems that wait for a decision. */
  inbox: number;
  /** Proposed cases that wait to be admitted. They hold nothing up, so they are never `next`. */
  candidates: number;
  problems: Partial<Record<State, number>>;
  /** Today's, in the project's time zone. */
  model_spend: ModelSpend;
  paused: Paused[];
  /** Set while the checkout holds commits that the target lacks, or other settings. */
  checkout: DriftNotice | null;
  /** The command that would move things on, if any would. */
  next: string | null;
}

export async function countProblems(
  db: Db,
): Promise<{ byState: StatusView["problems"]; all: number; undecided: number }> {
  const rows = await db
    .selectFrom("clusters")
    .select(["status", sql<number>`cast(count(*) as integer)`.as("total")])
    // Spelt as in the index `clusters_reported`, or that index is not used.
    .where(sql<boolean>`merged_into is null and reports > 0`)
    .groupBy("status")
    .execute();
  const sum = (some: typeof rows): number => some.reduce((all, { total }) => all + total, 0);
  return {
    byState: Object.fromEntries(rows.map(({ status, total }) => [status, total])),
    all: sum(rows),
    undecided: sum(rows.filter(({ status }) => INBOX_STATES.includes(status))),
  };
}

export async function viewStatus(project: Project, notices = unsentNoticeStep): Promise<StatusView> {
  const { db } = project.store;
  const agenda = await readAgendaWithPolls(project, [...STEPS, notices]);
  const signals = await countRows(db.selectFrom("signals"));
  const { byState: problems, undecided: inbox } = await countProblems(db);
  return {
    signals,
    inbox,
    candidates: await countWaitingCandidates(db),
    problems,
    model_spend: await modelSpendToday(project),
    paused: await listPauses(db),
    checkout: describeDrift(project) ?? null,
    ...agenda,
    next: nextCommand(agenda, inbox, signals > 0 || project.config.sources.length > 0),
  };
}

function nextCommand({ due, parked, waiting, running }: Agenda, inbox: number, hasFeedback: boolean): string | null {
  if (due.length > 0) return "hearsay run --once";
  if (parked.length > 0) return "hearsay retry";
  if (waiting[0]) return waiting[0].command;
  const claim = running.find(({ claimed_by }) => claimed_by);
  if (claim) return `hearsay task submit ${claim.subject}`;
  if (inbox > 0) return "hearsay inbox";
  return hasFeedback ? null : "hearsay import <file>";
}
