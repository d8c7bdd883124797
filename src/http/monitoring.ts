import { setTimeout as sleep } from "node:timers/promises";
import type { Handler } from "hono";
import { perform } from "../operations/index.ts";
import { readStore } from "../operations/server/serve.ts";
import type { Authenticated } from "./authentication.ts";
import type { Sessions } from "./sessions.ts";

const STORE_LIMIT_MS = 2000;
const PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

export function readiness(sessions: Sessions): Handler {
  // Anyone may ask, so all who ask at once share one query.
  let asking: Promise<boolean> | undefined;
  const storeAnswers = (): Promise<boolean> => {
    asking ??= readStore(sessions.reader)
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        asking = undefined;
      });
    return Promise.race([asking, sleep(STORE_LIMIT_MS, false, { ref: false })]);
  };
  return async (context) => {
    const checks = {
      store: await storeAnswers(),
      config: await sessions.followConfig(),
      accepting: !sessions.writer.signal.aborted,
    };
    const isReady = Object.values(checks).every(Boolean);
    return context.json({ status: isReady ? "ready" : "not_ready", checks }, isReady ? 200 : 503);
  };
}

export function metrics(sessions: Sessions): Handler<Authenticated> {
  return async (context) => {
    const session = await sessions.as(context.var.actor, { reads: true, signal: context.req.raw.signal });
    const { text } = await perform(session, "metrics", {});
    return context.body(text, 200, { "Content-Type": PROMETHEUS_TEXT });
  };
}
