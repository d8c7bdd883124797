import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { codeOf } from "../core/errors.ts";
import type { Session } from "../operations/session.ts";
import type { Authenticated } from "./authentication.ts";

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
