import { basename } from "node:path";
import { type DestinationConfig, destinationName } from "../../core/config/notices.ts";
import { HearsayError } from "../../core/errors.ts";
import { ANSWER_LOST, Throttled } from "../../core/ports/destination.ts";
import type { NoticeRecord } from "../../core/records/notice.ts";
import { oneLine } from "../../core/text.ts";
import { DAY_MS, earlierBy, laterBy } from "../../core/time/period.ts";
import { requireOpenDoor } from "../../domain/outward/door.ts";
import { sendNotice } from "../../domain/outward/notices.ts";
import type { Project } from "../../domain/project.ts";
import { saveNotice, trimNotices, updateNotice } from "../../store/notices.ts";
import type { Db } from "../../store/schema.ts";
import { newId } from "../../system/ids.ts";
import type { Content } from "./wording.ts";

const KEPT_MS = 90 * DAY_MS;
const LONGEST_NAME = 60;

/** A notice that is new, or that has been tried before. */
export type Draft = Pick<NoticeRecord, "notice_id" | "type" | "tries" | "created_at">;

export function newDraft({ store }: Project, type: NoticeRecord["type"]): Draft {
  return { notice_id: newId("n"), type, tries: 0, created_at: store.now() };
}

/** What else is written with the intent, and with a success. */
export interface Writes {
  before?(tx: Db): Promise<void>;
  after?(tx: Db): Promise<void>;
}

/** Records the intent, sends, and records how it went. A failure is returned with the record, and not thrown. */
export async function trySending(
  project: Project,
  destination: DestinationConfig,
  { notice_id, type, tries, created_at }: Draft,
  content: Content,
  { before, after }: Writes = {},
): Promise<{ record: NoticeRecord; failure?: HearsayError }> {
  const { store } = project;
  const subjects = new Set(content.sections.flatMap(({ items }) => items.flatMap(({ subject }) => subject ?? [])));
  const intent: NoticeRecord = {
    notice_id,
    destination: destinationName(destination),
    type,
    status: "sending",
    summary: content.summary,
    subjects: [...subjects],
    tries: tries + 1,
    error: null,
    not_before: null,
    created_at,
    sent_at: null,
  };
  await store.transaction(async (tx) => {
    await requireOpenDoor(project, tx, "notice");
    await trimNotices(tx, earlierBy(store.now(), KEPT_MS));
    await saveNotice(tx, intent);
    await before?.(tx);
  });

  const notice = { id: notice_id, type, timestamp: created_at, project: projectName(project), ...content };
  const outcome = await sendNotice(project, destination, notice).catch((error: unknown) => {
    if (error instanceof HearsayError) return error;
    throw error;
  });
  const failure = outcome instanceof HearsayError ? outcome : undefined;
  const isInDoubt = failure?.code === ANSWER_LOST || project.signal.aborted;
  const not_before = outcome instanceof Throttled ? laterBy(store.now(), outcome.waitMs) : null;
  const changes: Partial<NoticeRecord> =
    outcome instanceof HearsayError
      ? { status: isInDoubt && type !== "test" ? "sending" : "failed", error: outcome.message, not_before }
      : { status: "sent", error: outcome ?? null, sent_at: store.now() };
  await store.transaction(async (tx) => {
    await updateNotice(tx, notice_id, changes);
    if (!failure) await after?.(tx);
  });
  project.signal.throwIfAborted();
  return { record: { ...intent, ...changes }, failure };
}

function projectName({ root, config: { project, forge } }: Project): string {
  return oneLine(project.names[0] ?? (forge.kind === "git" ? basename(root) : forge.repo), LONGEST_NAME);
}
