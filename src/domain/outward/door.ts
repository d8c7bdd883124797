import type { Config } from "../../core/config/config.ts";
import { type HearsayError, refused } from "../../core/errors.ts";
import { describePauses, type Outward, type Paused } from "../../core/records/pause.ts";
import type { Wait } from "../../core/records/wait.ts";
import { listPauses, RESUME_HINT } from "../../store/pauses.ts";
import type { Db } from "../../store/schema.ts";
import type { Project } from "../project.ts";

// The one owner of autonomy and the pause. The linter keeps every push, merge and post inside this folder.

const ACTS = {
  decide: {
    autonomy: "accept",
    whenOff: ["autonomy.accept is off, so no agent decides or proposes.", "An owner can set it to ask."],
  },
  ask_model: { pause: "models" },
  start_agent: {
    autonomy: "work",
    pause: "agents",
    whenOff: ["autonomy.work is off, so no agent starts.", "Set it to ask."],
  },
  publish: {
    autonomy: "publish",
    pause: "publishing",
    whenOff: ["autonomy.publish does not let Hearsay push.", "Set it to ask, or push with git."],
  },
  merge: {
    autonomy: "merge",
    pause: "merging",
    whenOff: ["autonomy.merge does not let Hearsay merge.", "Set it to ask, or merge the patch with git."],
  },
  // Only a person rolls back, and they may do so even where Hearsay merges nothing.
  revert: { pause: "merging" },
  reply: {
    autonomy: "reply",
    pause: "replies",
    whenOff: ["autonomy.reply does not let Hearsay reply.", "Set it to ask, or send it by hand."],
  },
  track: {
    autonomy: "tracker",
    pause: "tracker",
    whenOff: ["autonomy.tracker does not let Hearsay write to the tracker.", "Set it to ask or auto."],
  },
  // Listing a destination under `notices` is its switch.
  notice: { pause: "notices" },
} as const satisfies Record<string, ActRule>;

/** Something that Hearsay does outside its own store, or on a person's behalf. */
export type Act = keyof typeof ACTS;

interface ActRule {
  /** Its switch in `hearsay.yaml`. Without one, the act is always allowed. */
  autonomy?: keyof Config["autonomy"];
  /** The name under which `hearsay pause` stops it. */
  pause?: Outward;
  /** The refusal's message and hint. */
  whenOff?: readonly [string, string];
}

type Configured = Pick<Project, "config">;

function autonomyFor(config: Config, act: Act): "auto" | "ask" | "off" {
  const { autonomy }: ActRule = ACTS[act];
  return autonomy ? config.autonomy[autonomy] : "auto";
}

/** Whether the act is not even prepared: nothing is drafted, proposed or offered for it. */
export function isSwitchedOff(config: Config, act: Act): boolean {
  return autonomyFor(config, act) === "off";
}

/** The setting that approves the act without a person, such as "autonomy.reply". Null if a person has to. */
export function autoApprover(config: Config, act: Act): string | null {
  const { autonomy }: ActRule = ACTS[act];
  return autonomyFor(config, act) === "auto" ? `autonomy.${autonomy}` : null;
}

/** The refusal of an act that its autonomy switch does not allow. */
export function switchedOffError(act: Act): HearsayError {
  const { autonomy, whenOff: [message, hint] = ["", ""] }: ActRule = ACTS[act];
  return refused(`${autonomy}_off`, message, hint);
}

/** What stops the act: its switch, the lack of a person's approval, or a pause. */
async function findHold(
  config: Config,
  db: Db,
  act: Act,
  isApproved: boolean,
): Promise<"off" | "ask" | Paused | undefined> {
  const autonomy = autonomyFor(config, act);
  if (autonomy === "off" || (autonomy === "ask" && !isApproved)) return autonomy;
  const { pause }: ActRule = ACTS[act];
  return pause && (await listPauses(db)).find(({ activity }) => activity === pause);
}

/**
 * For a survey: what the act waits for, or nothing if it may go ahead. The caller words the waits for `off` and `ask`,
 * and leaves out `ask` once a person has approved.
 */
export async function waitAtDoor<Given = never>(
  { config, store }: Project,
  act: Act,
  waits: { off?: Given; ask?: Given } = {},
  db: Db = store.db,
): Promise<Given | Wait | undefined> {
  const hold = await findHold(config, db, act, waits.ask === undefined);
  if (typeof hold !== "object") return hold && waits[hold];
  return { kind: "pause", on: "the pause", why: describePauses([hold]).toLowerCase(), operation: "resume", input: {} };
}

/** Throws unless the act may go ahead. Call it in the transaction that records the intent, or to refuse early. */
export async function requireOpenDoor({ config }: Configured, db: Db, act: Act, isApproved = true): Promise<void> {
  const hold = await findHold(config, db, act, isApproved);
  if (typeof hold === "object") throw refused("paused", `${describePauses([hold])}.`, RESUME_HINT);
  if (hold) throw switchedOffError(act);
}

/**
 * The last check before an outward act: its switch, the pause and the lease. Git and remote services cannot check a
 * fencing token, so this opens a transaction, which under a lease starts by checking it. Records that are kept in a
 * git ref are then saved, so that the act's intent outlives this machine.
 */
export async function passDoor(project: Project, act: Act): Promise<void> {
  await project.store.transaction((tx) => requireOpenDoor(project, tx, act));
  await project.store.ref?.saveBeforeAct();
}
