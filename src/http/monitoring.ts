import { setTimeout as sleep } from "node:timers/promises";
import type { Handler, MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { codeOf } from "../core/errors.ts";
import { perform } from "../operations/index.ts";
import { isStoreReadable } from "../operations/server/index.ts";
import type { Session } from "../operations/session.ts";
import type { Authenticated } from "./authentication.ts";
import type { Sessions } from "./sessions.ts";

const STORE_LIMIT_MS = 2000;
const PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

export function readiness(sessions: Sessions): Handler {
  // Anyone may ask, so all who ask at once share one query.
  let asking: Promise<boolean> | undefined;
  const storeAnswers = (): Promise<boolean> => {
    asking ??= isStoreReadable(sessions.reader).finally(() => {
      asking = undefined;
    });
    return Promise.race([asking, sleep(STORE_LIMIT_MS, false, { ref: false })]);
  };
  return async (context) => {
    const checks = {
      store: await storeAnswers(),
      config: await sessions.reloadConfigIfChanged(),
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

const PROBES = ["/healthz", "/readyz", "/metrics"];

/** Names the route that answered and not the address, whose path and query are the caller's text. */
export function logRequests(progress: Session["progress"]): MiddlewareHandler<Authenticated> {
  return async (context, next) => {
    const started = performance.now();
    await next();
    const { status } = context.res;
    if (status === 200 && PROBES.includes(context.req.path)) return;
    const fields = {
      method: context.req.method,
      route: routePath(context),
      status,
      code: codeOf(context.error),
      actor: context.var.actor?.id,
      ms: Math.round(performance.now() - started),
    };
    progress({ message: "", event: { name: "request", level: status >= 500 ? "error" : "info", fields } });
  };
}
