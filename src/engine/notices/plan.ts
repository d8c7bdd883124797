import { carriesId, type DestinationConfig, destinationName } from "../../core/config/notices.ts";
import type { NoticeRecord } from "../../core/records/notice.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import { isAlarm } from "../../core/wording/notices.ts";
import type { Project } from "../../domain/project.ts";
import { findDestination, findUnsentNotice, listHeldNotices, listNoticed } from "../../store/notices.ts";
import type { NoticedMatter, Tables } from "../../store/schema.ts";
import { type Agenda, readAgenda } from "../agenda.ts";
import { STEPS } from "../steps.ts";
import { isDigestDue } from "./digest.ts";
import { findSettled, listAlarms, listMatters, type Matter } from "./matters.ts";

const HELD_MS = DAY_MS;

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
  /** Whether `unsent` is held in place of another try. */
  isHeld: boolean;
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
  const toldIn = (id: string): Matter[] => matters.filter(({ matter_id }) => noticeOf.get(matter_id) === id);
  const unsent = notice && {
    notice,
    waiting: toldIn(notice.notice_id),
    gone: noticed.filter(({ matter_id, notice_id }) => notice_id === notice.notice_id && !present.has(matter_id)),
  };
  const untold = matters.filter((matter) => !noticeOf.has(matter.matter_id) && !isBacklog(matter));
  // What a held notice said is not worth a second message at once, but must not be lost either.
  const overdue = earlierBy(project.store.now(), HELD_MS);
  const held = (await listHeldNotices(db, name)).filter(({ created_at }) => untold.length > 0 || created_at <= overdue);
  return {
    state,
    unsent,
    // An alarm that comes twice does less harm than one that does not come.
    isHeld: notice?.status === "sending" && !carriesId(config) && !unsent?.waiting.some(({ kind }) => isAlarm(kind)),
    untold: [...untold, ...held.flatMap(({ notice_id }) => toldIn(notice_id))],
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
