import { type DestinationConfig, destinationName } from "../../core/config/notices.ts";
import type { NoticeRecord } from "../../core/records/notice.ts";
import type { Project } from "../../domain/project.ts";
import { findDestination, findUnsentNotice, listNoticed } from "../../store/notices.ts";
import type { NoticedMatter, Tables } from "../../store/schema.ts";
import { type Agenda, readAgenda } from "../agenda.ts";
import { STEPS } from "../steps.ts";
import { isDigestDue } from "./digest.ts";
import { findSettled, listAlarms, listMatters, type Matter } from "./matters.ts";

/** What waits now. It is the same for every destination. */
export interface Situation {
  agenda: Agenda;
  matters: Matter[];
}

/** What one destination is owed. */
export interface Plan {
  /** Undefined until its first run. */
  state: Tables["notice_destinations"] | undefined;
  /** A notice to try again, with those of its matters that still wait, and those that are settled or out of sight. */
  unsent: { notice: NoticeRecord; waiting: Matter[]; gone: NoticedMatter[] } | undefined;
  untold: Matter[];
  hasDigest: boolean;
  settled: NoticedMatter[];
}

export async function readSituation(project: Project): Promise<Situation> {
  const agenda = await readAgenda(project, STEPS);
  return { agenda, matters: await listMatters(project, agenda) };
}

export async function makePlan(project: Project, config: DestinationConfig, situation: Situation): Promise<Plan> {
  const { db } = project.store;
  const { agenda, matters } = situation;
  const name = destinationName(config);
  const state = await findDestination(db, name);
  const noticed = await listNoticed(db, name);
  const noticeOf = new Map(noticed.map(({ matter_id, notice_id }) => [matter_id, notice_id]));
  const present = new Set(matters.map(({ matter_id }) => matter_id));
  const notice = await findUnsentNotice(db, name);
  // An old backlog moves up as the top is decided. That is no news, and would bring a notice after each decision.
  const isBacklog = ({ heard_at }: Matter): boolean => Boolean(state && heard_at && heard_at < state.started_at);
  return {
    state,
    unsent: notice && {
      notice,
      waiting: matters.filter(({ matter_id }) => noticeOf.get(matter_id) === notice.notice_id),
      gone: noticed.filter(({ matter_id, notice_id }) => notice_id === notice.notice_id && !present.has(matter_id)),
    },
    untold: matters.filter((matter) => !noticeOf.has(matter.matter_id) && !isBacklog(matter)),
    hasDigest: state !== undefined && isDigestDue(project, config, state),
    settled: await findSettled(db, noticed, matters, agenda),
  };
}

export async function hasUntoldAlarm(project: Project, config: DestinationConfig): Promise<boolean> {
  const alarms = await listAlarms(project);
  if (alarms.length === 0) return false;
  const told = new Set(
    (await listNoticed(project.store.db, destinationName(config))).map(({ matter_id }) => matter_id),
  );
  return alarms.some(({ matter_id }) => !told.has(matter_id));
}
