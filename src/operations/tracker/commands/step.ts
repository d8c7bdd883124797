import { codeOf, Pause } from "../../../core/errors.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import type { TrackerCommand } from "../../../core/records/tracker-command.ts";
import { count } from "../../../core/text.ts";
import { milliseconds } from "../../../core/time/duration.ts";
import { requireOpenDoor, waitAtDoor } from "../../../domain/outward/door.ts";
import { openCommentTrackers } from "../../../domain/outward/tracker.ts";
import { POLL_EVERY_MS, Tries } from "../../../domain/polling.ts";
import type { Project } from "../../../domain/project.ts";
import { commandText } from "../../../domain/reports/command-line.ts";
import type { Due, Step } from "../../../domain/step.ts";
import { hasEarlyNews } from "../../../stages/intake/early-news.ts";
import { acknowledge, ranBeforeRestore } from "../../../stages/tracker/commands/acknowledge.ts";
import { COMMANDS_STEP, commandsSubject } from "../../../stages/tracker/commands/polls.ts";
import { readComments } from "../../../stages/tracker/commands/read.ts";
import { writerFinder } from "../../../stages/tracker/commands/writers.ts";
import { sourceState } from "../../../store/sources.ts";
import { getCommand, listCommands, markDone, markRan } from "../../../store/tracker-commands.ts";
import { trackerSince } from "../../../store/tracker-switch.ts";
import type { Session } from "../../session.ts";
import { catchUp, findSource } from "../catch-up.ts";
import { type CommandBatch, runCommand } from "./run-command.ts";

/**
 * The step that reads each repository's comments and runs the commands among them, for one run of the engine: once,
 * or when watching about once a minute, and whenever its issues have been collected.
 */
export function followCommands(session: Session, watch: boolean): Step {
  const tries = new Tries(watch);
  /** When each repository had last been collected, as of the start of the last read. */
  const collectedAt = new Map<string, string | null>();
  return {
    name: COMMANDS_STEP,
    role: "triager",
    permission: "decide",
    async survey(project) {
      if (await waitAtDoor(project, "track", { off: true })) return [];
      const due: Due[] = [];
      for (const tracker of openCommentTrackers(project)) {
        const subject = commandsSubject(tracker);
        const { everyMs, collected_at } = await readSchedule(project, tracker);
        const isWoken = watch && collected_at !== collectedAt.get(subject);
        if ((isWoken || tries.isDue(project, subject, everyMs)) && (await trackerSince(project.store.db, tracker)))
          due.push({ subject, action: `read the commands since ${tries.lastAt(subject) ?? "the last run"}` });
      }
      return due;
    },
    run: (context, subject) =>
      tries.run(context, subject, async () => {
        const tracker = openCommentTrackers(context).find((each) => commandsSubject(each) === subject);
        if (!tracker) return "";
        const noteCollected = async (): Promise<unknown> =>
          collectedAt.set(subject, (await readSchedule(context, tracker)).collected_at);
        let caughtUp: ReturnType<typeof catchUp> | undefined;
        const catchUpOnce = (): ReturnType<typeof catchUp> => (caughtUp ??= catchUp(context, tracker));
        await noteCollected();
        try {
          const { ran, hasRemarks } = await readAndRun({ session, context, tracker, catchUpOnce });
          // A single run may come before the source is due, and what people did should not wait for the next run.
          const source = !watch && !caughtUp && findSource(context, tracker);
          if (source && (hasRemarks || (await hasEarlyNews(context, source)))) await catchUpOnce();
          return ran > 0 ? `ran ${count(ran, "command")}` : "";
        } catch (error) {
          // Its own collecting must not bring the next try forward.
          await noteCollected();
          throw error;
        }
      }),
  };
}

/** A webhook wakes the source, so its being collected is the sign that there may be a command. */
async function readSchedule(
  project: Project,
  tracker: Tracker,
): Promise<{ everyMs: number; collected_at: string | null }> {
  const source = findSource(project, tracker);
  if (!source) return { everyMs: POLL_EVERY_MS, collected_at: null };
  const { collected_at } = await sourceState(project.store.db, source.key);
  return { everyMs: Math.min(POLL_EVERY_MS, milliseconds(source.config.every)), collected_at };
}

/** Says how many commands ran, and whether anyone wrote something else on an issue. */
async function readAndRun(batch: CommandBatch): Promise<{ ran: number; hasRemarks: boolean }> {
  const { context, tracker } = batch;
  const { db } = context.store;
  const since = await trackerSince(db, tracker);
  if (!since) return { ran: 0, hasRemarks: false };
  const written = await readComments(context, tracker, since);
  // Nothing says when a lock is lifted, so an answer that it kept out is tried again whenever someone has written.
  const stages: TrackerCommand["stage"][] = written.length > 0 ? ["waiting", "ran", "locked"] : ["waiting", "ran"];
  const commands = await listCommands(db, { source: tracker.source, source_scope: tracker.scope }, stages);
  const current: TrackerCommand[] = [];
  for (const command of commands) {
    // It was left over when the switch went off.
    if (Number(command.comment_id) <= since.last_comment_id)
      await context.store.transaction((tx) => markDone(tx, command));
    else current.push(command);
  }
  return {
    ran: await runInOrder(batch, current),
    hasRemarks: written.some(({ isOnPull, body }) => !isOnPull && commandText(body) === undefined),
  };
}

/** Says how many ran. One that fails holds up the later ones on its issue, and those of its author. */
async function runInOrder(batch: CommandBatch, commands: TrackerCommand[]): Promise<number> {
  const { context, tracker } = batch;
  const { store } = context;
  const authors = commands.flatMap(({ author }) => author || []);
  const findWriter = writerFinder(context, tracker, authors);
  const failed: Array<{ command: TrackerCommand; error: unknown }> = [];
  let ran = 0;

  async function runIfCommand(command: TrackerCommand): Promise<void> {
    await requireOpenDoor(context, store.db, "track");
    const writer = await findWriter(command.author);
    // Once a command has begun, an edit changes nothing.
    const isVoid = async (): Promise<boolean> =>
      (command.tries === 0 && (await tracker.wasEdited(command.number, Number(command.comment_id)))) ||
      ranBeforeRestore(context, tracker, command);
    if (!writer || (await isVoid())) return store.transaction((tx) => markDone(tx, command));
    const answer = await runCommand(batch, command, writer);
    await store.transaction((tx) => markRan(tx, command, answer));
    ran += 1;
  }

  for (const command of commands) {
    const isWaiting = command.stage === "waiting";
    const isBehind = ({ command: { number, author } }: (typeof failed)[number]): boolean =>
      author !== "" && (number === command.number || author === command.author);
    if (isWaiting && failed.some(isBehind)) continue;
    let latest = command;
    try {
      if (isWaiting) await runIfCommand(command);
      latest = await getCommand(store.db, command);
      if (latest.stage !== "done") await acknowledge(context, tracker, latest);
    } catch (error) {
      context.signal.throwIfAborted();
      if (error instanceof Pause || codeOf(error) === "paused" || codeOf(error) === "lease_lost") throw error;
      failed.push({ command: latest, error });
    }
  }
  if (failed[0]) throw failed[0].error;
  return ran;
}
