import type { z } from "zod";
import { createModel } from "../../adapters/llm/index.ts";
import { modelName, type Purpose } from "../../core/config/models.ts";
import { Pause } from "../../core/errors.ts";
import { mayReach, type Visibility } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { laterBy } from "../../core/time/period.ts";
import { beginCall, cachedAnswer, endCall } from "../../store/model-calls.ts";
import { digest } from "../../system/ids.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import type { Project } from "../project.ts";
import { findCallObstacle, setupFault } from "./access.ts";
import { answerShape, readModelAnswer } from "./answers.ts";

const INPUT_LIMIT = 400_000;
const PAUSE_MS = { unavailable: 60_000, capped: 3_600_000 };

export interface Question<Answer> {
  purpose: Purpose;
  instructions: string;
  /** Untrusted. It is shown as fenced JSON. */
  data: unknown;
  /** The narrowest of any text in `data`. */
  visibility: Visibility;
  /** The signals in `data`: erasing one drops the cached answer. */
  signal_ids: string[];
  schema: z.ZodType<Answer>;
}

export interface NoAnswer {
  /** `invalid` and `not_cleared` leave the item for a person. The other two pass with time. */
  outcome: "invalid" | "not_cleared" | "capped" | "unavailable";
  reason: string;
}

export type Asked<Answer> = { outcome: "answered"; answer: Answer; model: string; cost_usd: number } | NoAnswer;

/** The only way to a model. Call it outside any transaction. An answer fits the schema, and is still only a proposal. */
export function askModel<Answer>(project: Project, question: Question<Answer>): Promise<Asked<Answer>> {
  return callModel(project, question, false);
}

async function callModel<Answer>(
  project: Project,
  question: Question<Answer>,
  withRoomToReason: boolean,
): Promise<Asked<Answer>> {
  const { purpose, instructions, data, visibility, signal_ids, schema } = question;
  const { store, signal } = project;
  const config = project.config.models[purpose];
  const fault = config ? await setupFault(project, config) : "it is not configured";
  if (!config || fault) return { outcome: "unavailable", reason: `models.${purpose}: ${fault}` };
  const model = modelName(config);
  if (!mayReach(visibility, config.clearance))
    return { outcome: "not_cleared", reason: `${model} is not cleared for ${visibility} text.` };
  if (instructions.length + JSON.stringify(data ?? null).length > INPUT_LIMIT)
    return { outcome: "invalid", reason: "The question is over the limit of 400,000 characters." };

  const request = { purpose, instructions, data, schema: answerShape(schema), withRoomToReason, signal };
  const address = [model, "base_url" in config && config.base_url, "run" in config && config.run];
  const input_hash = digest([address, purpose, instructions, data, request.schema, signal_ids]);
  const cached = readModelAnswer(schema, (await cachedAnswer(store.db, input_hash)) ?? "");
  if ("answer" in cached) return { outcome: "answered", answer: cached.answer, model, cost_usd: 0 };

  const adapter = createModel(config, project.sandbox);
  const reserved_usd = adapter.reserveFor(request);
  const call = await store.transaction(async (tx) => {
    const obstacle = await findCallObstacle(project, tx, purpose, config, reserved_usd);
    const facts = { purpose, model, settings_hash: digest(config), input_hash, reserved_usd, started_at: store.now() };
    return obstacle ?? (await beginCall(tx, facts, signal_ids));
  });
  if (typeof call !== "number") return { outcome: call.outcome, reason: call.wait.why };

  await store.ref?.saveBeforeAct();
  const result = await adapter.answer(request);
  const { usage } = result;
  const read = result.stop === "said" ? readModelAnswer(schema, result.text) : { fault: result.reason };
  if ("answer" in read) {
    const answer_text = result.stop === "said" ? result.text : null;
    await store.transaction((tx) => endCall(tx, call, signal_ids, { ...usage, outcome: "answered", answer_text }));
    return { outcome: "answered", answer: read.answer, model, cost_usd: usage.cost_usd ?? reserved_usd };
  }
  const reason = `${model}: ${oneLine(await redactSecrets(read.fault.slice(0, 4000)), 400)}`;
  const outcome = result.stop === "failed" ? "failed" : "invalid";
  await store.transaction((tx) => endCall(tx, call, signal_ids, { ...usage, outcome, reason }));
  if (result.stop === "needs_room") {
    const again = await callModel(project, question, true);
    const spent = usage.cost_usd ?? reserved_usd;
    return again.outcome === "answered" ? { ...again, cost_usd: again.cost_usd + spent } : again;
  }
  return { outcome: outcome === "failed" ? "unavailable" : outcome, reason };
}

/** What a step throws when the answer was `capped` or `unavailable`, so that it waits and is never parked. */
export function modelPause({ store }: Project, { outcome, reason }: NoAnswer): Pause {
  const wait = outcome === "capped" ? PAUSE_MS.capped : PAUSE_MS.unavailable;
  const until = laterBy(store.now(), wait);
  return new Pause(`model_${outcome}`, reason, "Nothing is lost. `hearsay doctor` shows each model's state.", until);
}
