import { codeOf, HearsayError, Pause } from "../../../core/errors.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import type { TrackerCommand } from "../../../core/records/tracker-command.ts";
import { type Actor, permits } from "../../../core/roles.ts";
import type { Leased } from "../../../domain/step.ts";
import { parseCommand } from "../../../stages/tracker/commands/parse.ts";
import {
  explainRefusal,
  Mistake,
  NEEDS_OWNER,
  Refusal,
  UnknownIssue,
} from "../../../stages/tracker/commands/refusal.ts";
import { type Subject, subjectOfIssue, subjectOfPull } from "../../../stages/tracker/commands/subject.ts";
import { markRan, saveTries } from "../../../store/tracker-commands.ts";
import type { Session } from "../../session.ts";
import { clearedFor, requireCleared } from "../access.ts";
import { performAs } from "../perform.ts";
import { COMMANDS } from "./index.ts";
import { answerUnknown, help, usageOf } from "./usage.ts";

/** A command that keeps failing is given up, since it holds up the later ones on its issue. */
const MOST_TRIES = 5;
const GAVE_UP = `It failed ${MOST_TRIES} times. The reason is in Hearsay's log; once that is mended, ask again.`;
/** Even the state of a security problem stays off the tracker. */
const WITHHELD = "That cannot be done from here.";

export interface CommandBatch {
  session: Session;
  context: Leased;
  tracker: Tracker;
  /** Collects the repository's issues, once for all the commands of a run. */
  catchUpOnce(): Promise<HearsayError | undefined>;
}

/** Runs a writer's command, and gives the answer to post, or null for a reaction. It throws if it is to be tried again. */
export async function runCommand(batch: CommandBatch, record: TrackerCommand, writer: Actor): Promise<string | null> {
  const { session, context, tracker } = batch;
  const { store } = context;
  const { name, ...given } = parseCommand(record.text);
  const { number, url, tries } = record;
  if (name === "help") return help();
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) return answerUnknown(name, url);

  const isOnPull = record.written_on === "pull";
  let subject: Subject = {};
  try {
    if (!permits(writer, command.permission)) throw new Refusal(NEEDS_OWNER);
    if (given.words && command.takes === undefined) throw new Mistake("Nothing may follow its name.");
    await batch.catchUpOnce();
    subject = isOnPull ? await subjectOfPull(context, record) : await subjectOfIssue(store.db, record);
    const actor = clearedFor(writer, subject);
    await requireCleared(context, actor, subject);
    await store.transaction((tx) => saveTries(tx, record, tries + 1));
    await command.run({
      ...given,
      project: context,
      tracker,
      actor,
      subject,
      comment: { number, url, isOnPull, created_at: record.written_at },
      isRetry: tries > 0,
      perform: performAs(session, context, actor),
      finish: performAs(session, context, actor, (tx) => markRan(tx, record, null)),
    });
    return null;
  } catch (thrown) {
    context.signal.throwIfAborted();
    const error = (thrown instanceof UnknownIssue && (await batch.catchUpOnce())) || thrown;
    const lead = `[\`/hearsay ${name}\`](${url}) was not carried out.`;
    if (error instanceof Mistake) return `${lead} ${error.message}\n\n${usageOf(name, command)}`;
    const why = explainRefusal(error);
    if (why) return `${lead} ${subject.problem?.critical === "security" && why !== NEEDS_OWNER ? WITHHELD : why}`;
    if (isOnlyWaiting(error))
      await store.transaction((tx) => saveTries(tx, record, Math.min(tries + 1, MOST_TRIES - 1)));
    else if (tries + 1 >= MOST_TRIES) return `${lead} ${GAVE_UP}`;
    throw error;
  }
}

/** A rate limit and another holder's lease pass by themselves. */
function isOnlyWaiting(error: unknown): boolean {
  if (error instanceof Pause || codeOf(error)?.startsWith("lease_")) return true;
  return error instanceof HearsayError && error.cause !== undefined && isOnlyWaiting(error.cause);
}
