import { z } from "zod";
import type { Tracker, TrackerComment } from "../../../core/ports/tracker.ts";
import type { TrackerCommand } from "../../../core/records/tracker-command.ts";
import { earlierBy, laterBy } from "../../../core/time/period.ts";
import type { Project } from "../../../domain/project.ts";
import { commandText } from "../../../domain/reports/command-line.ts";
import { readCursor, writeCursors } from "../../../store/sources.ts";
import { addCommand } from "../../../store/tracker-commands.ts";
import type { TrackerSince } from "../../../store/tracker-switch.ts";
import { redact } from "../../../system/redaction/index.ts";

/** A comment can show in the list later than one that was written after it. */
const LATE_MS = 30_000;
const LONGEST_COMMAND = 10_000;

const Cursor = z.object({
  /** The `at` of the switch that it belongs to. */
  switched_at: z.string(),
  /** By the forge's clock. */
  from: z.string(),
  /** The comments from then on that have been read, and when the latest of them was. */
  seen: z.array(z.int()),
  seen_at: z.string(),
});
type Cursor = z.infer<typeof Cursor>;

/** Lists the repository's new comments, and records those that are commands. It returns all that people wrote. */
export async function readComments(
  { store }: Project,
  tracker: Tracker,
  since: TrackerSince,
): Promise<TrackerComment[]> {
  const key = `${tracker.source}:${tracker.scope}`;
  const stored = Cursor.safeParse(await readCursor(store.db, key, "commands")).data;
  const first = { switched_at: since.at, from: earlierBy(since.forge_time, 1000), seen: [], seen_at: since.at };
  const cursor: Cursor = stored?.switched_at === since.at ? stored : first;

  const now = store.now();
  // An older comment is in the list only because it was edited or brought over.
  const listed = (await tracker.listComments(cursor.from)).filter(({ created_at }) => created_at >= cursor.from);
  const seen = new Set(cursor.seen);
  const fresh = listed.filter(({ id }) => !seen.has(id));
  const written = fresh.filter(({ id, author, isOwn }) => id > since.last_comment_id && author && !isOwn);
  const commands = await Promise.all(written.map((comment) => toCommand(tracker, comment)));
  const next = advance(fresh.length > 0 ? { ...cursor, seen_at: now } : cursor, listed, now);
  if (fresh.length === 0 && next.from === cursor.from) return [];
  await store.transaction(async (tx) => {
    for (const command of commands) if (command) await addCommand(tx, command);
    await writeCursors(tx, key, { commands: next });
  });
  return written;
}

/** Once no comment can be late any more, the list starts after the latest, so that a quiet run reads an empty page. */
function advance(cursor: Cursor, listed: TrackerComment[], now: string): Cursor {
  // A migrated comment may claim any date.
  const times = listed.map(({ created_at }) => created_at).filter((time) => time <= now);
  const latest = times.sort().at(-1);
  const isSettled = laterBy(cursor.seen_at, LATE_MS) < now;
  const start = latest ? laterBy(latest, isSettled ? 1000 : -LATE_MS) : cursor.from;
  const from = new Date(Math.max(Date.parse(start), Date.parse(cursor.from))).toISOString();
  return { ...cursor, from, seen: listed.filter(({ created_at }) => created_at >= from).map(({ id }) => id) };
}

async function toCommand({ source, scope }: Tracker, comment: TrackerComment): Promise<TrackerCommand | undefined> {
  const { id, number, url, author, isEdited } = comment;
  const text = commandText(comment.body);
  if (text === undefined || isEdited || !author) return undefined;
  return {
    source,
    source_scope: scope,
    comment_id: String(id),
    number,
    written_on: comment.isOnPull ? "pull" : "issue",
    url,
    written_at: comment.created_at,
    author,
    text: (await redact(text)).slice(0, LONGEST_COMMAND),
    stage: "waiting",
    tries: 0,
    answer: null,
  };
}
