import picomatch from "picomatch";
import { keyVariable } from "../../adapters/llm/providers.ts";
import { type ModelConfig, modelName, type Purpose } from "../../core/config/models.ts";
import type { Visibility } from "../../core/records/signal.ts";
import type { Wait } from "../../core/records/wait.ts";
import { earlierBy, laterBy } from "../../core/time/period.ts";
import type { Db, ModelCall } from "../../store/schema.ts";
import { whyCommandElsewhereWaits } from "../../system/checkout/drift.ts";
import { digest } from "../../system/ids.ts";
import { findExceededCap, readDailySpend } from "../budget.ts";
import { waitAtDoor } from "../outward/door.ts";
import type { Project } from "../project.ts";

/** Why a model cannot be asked now. */
export interface ModelObstacle {
  outcome: "capped" | "unavailable";
  wait: Wait;
}

/** Older failures are forgotten. */
const RECENT_MS = 26 * 3_600_000;
const FAILURES_BEFORE_REST = 3;
/** Higher, since a few hostile posts can draw invalid answers from a sound model. */
const BAD_CALLS_BEFORE_REST = 6;
const FIRST_REST_MS = 5 * 60_000;
const LONGEST_REST_MS = 2 * 3_600_000;

type Settings = Pick<Project, "config">;

function isApproved({ config }: Settings, model: ModelConfig): boolean {
  const { approved } = config.models;
  return !approved || picomatch.isMatch(modelName(model), approved, { bash: true, nonegate: true });
}

/** The narrowest audience whose text the purpose's model may see; undefined if there is no approved model. */
export function modelClearance(project: Settings, purpose: Purpose): Visibility | undefined {
  const model = project.config.models[purpose];
  return model && isApproved(project, model) ? model.clearance : undefined;
}

function unavailable(purpose: Purpose, why: string): ModelObstacle {
  return {
    outcome: "unavailable",
    wait: { kind: "follow_up", on: "a model", why: `models.${purpose}: ${why}`, operation: "doctor", input: {} },
  };
}

/** What only a change of the config, the checkout or the machine can mend. */
export async function setupFault(
  project: Settings & Pick<Project, "sandbox" | "root" | "drift">,
  model: ModelConfig,
): Promise<string | undefined> {
  if (!isApproved(project, model)) return `${modelName(model)} is not listed in models.approved`;
  if (model.provider === undefined) {
    const { missing } = await project.sandbox();
    if (missing) return `an agent needs a sandbox. ${missing} Or set \`sandbox: none\``;
    return whyCommandElsewhereWaits(project, model.run)?.replace(/\.$/, "");
  }
  const variable = keyVariable(model);
  return variable && !process.env[variable]?.trim() ? `${variable} is not set` : undefined;
}

/**
 * What stops one more call that may cost `next`: the pause, recent failures, or a daily cap. Without `next`, the call
 * is taken to cost as much as the purpose's latest one.
 */
export async function findCallObstacle(
  project: Project,
  db: Db,
  purpose: Purpose,
  model: ModelConfig,
  next?: number,
): Promise<ModelObstacle | undefined> {
  const paused = await waitAtDoor(project, "ask_model", {}, db);
  if (paused) return { outcome: "unavailable", wait: paused };
  const now = project.store.now();
  const recent = await db
    .selectFrom("model_calls")
    .select(["started_at", "outcome", "reserved_usd", "reason"])
    .where((where) => where.and({ purpose, settings_hash: digest(model) }))
    .where("started_at", ">", earlierBy(now, RECENT_MS))
    .orderBy("started_at", "desc")
    .orderBy("sequence", "desc")
    .execute();
  const resting = findCooldown(recent, now);
  if (resting) return unavailable(purpose, resting);
  const cost = next ?? recent[0]?.reserved_usd ?? (model.provider !== undefined && model.prices ? 0 : model.call_usd);
  const cap = findExceededCap("models", await readDailySpend(project, db, "models"), cost);
  if (!cap) return undefined;
  const why = `${cap}; ${cost > project.config.models.daily_usd ? "raise the cap" : "it goes on tomorrow"}`;
  return { outcome: "capped", wait: { kind: "follow_up", on: "the budget", why, operation: "inbox", input: {} } };
}

/** Why one model is resting at `now`, if it is. After the rest one call is let through; if it fails, the rest doubles. */
function findCooldown(
  newestFirst: readonly Pick<ModelCall, "started_at" | "outcome" | "reason">[],
  now: string,
): string | undefined {
  const ended = newestFirst.filter(({ outcome }) => outcome !== "started");
  const lastAnswer = ended.findIndex(({ outcome }) => outcome === "answered");
  const streak = lastAnswer < 0 ? ended : ended.slice(0, lastAnswer);
  const failures = streak.filter(({ outcome }) => outcome === "failed").length;
  const excess = Math.max(failures - FAILURES_BEFORE_REST, streak.length - BAD_CALLS_BEFORE_REST);
  const [latest] = newestFirst;
  if (excess < 0 || !latest) return undefined;
  const rest = Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** excess);
  const until = laterBy(latest.started_at, rest);
  if (until <= now) return undefined;
  return `it failed ${streak.length} times in a row and rests until ${until}. ${streak[0]?.reason}`.trim();
}

/**
 * Why the purpose's model cannot be asked now, if so. It is cheap enough for a survey. It judges the cap by the
 * purpose's latest call, so `askModel` may still answer `capped` for a larger one.
 */
export async function modelObstacle(project: Project, purpose: Purpose): Promise<ModelObstacle | undefined> {
  const model = project.config.models[purpose];
  const fault = model ? await setupFault(project, model) : "it is not configured";
  if (!model || fault) return unavailable(purpose, fault ?? "");
  return findCallObstacle(project, project.store.db, purpose, model);
}
