import { extname } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { messageOf, notFound } from "../core/errors.ts";
import { mcpEndpoint } from "../mcp/http.ts";
import type { ServeSettings } from "../operations/server/index.ts";
import { packageFile } from "../system/package-files.ts";
import { type Authenticated, exchangeCode, requireToken, webhooks } from "./authentication.ts";
import { limitBody } from "./body.ts";
import { answerError, isInternal } from "./errors.ts";
import { events } from "./events.ts";
import { allowForms, checkHostAndOrigin, INTAKE_PATH, securityHeaders } from "./guards.ts";
import { logRequests, metrics, readiness } from "./monitoring.ts";
import { describeApi } from "./openapi.ts";
import { operationHandler, operationRoutes } from "./routes.ts";
import type { Sessions } from "./sessions.ts";

export interface AppOptions {
  sessions: Sessions;
  settings: ServeSettings;
  /** By operation. */
  summaries: Record<string, string>;
  engineState(): string;
}

function noSuchRoute(context: Context): Response {
  const hint = "/api/openapi.json lists the routes.";
  return answerError(context, notFound("no_such_route", "Nothing is served at this address.", hint));
}

/** The built dashboard. Its own router knows the pages, so any address that names no file gets the index. */
function dashboard(): Hono {
  const root = packageFile("dist/web");
  const index = serveStatic({ root, path: "index.html" });
  return new Hono()
    .get("/assets/*", async (context, next) => {
      await next();
      // Their names change with their contents.
      if (context.res.ok) context.header("Cache-Control", "public, max-age=31536000, immutable");
    })
    .get("*", serveStatic({ root }), (context, next) => (extname(context.req.path) ? next() : index(context, next)));
}

export function createApp({ sessions, settings, summaries, engineState }: AppOptions): Hono<Authenticated> {
  const app = new Hono<Authenticated>();
  const routes = operationRoutes();
  const description = describeApi(routes, summaries);
  const { progress } = sessions.writer;

  app.use(logRequests(progress));
  app.use(securityHeaders(settings), async (context, next) => {
    await next();
    if (!context.res.headers.has("Cache-Control")) context.header("Cache-Control", "no-store");
  });
  app.use(checkHostAndOrigin(settings));
  app.use(INTAKE_PATH, allowForms(settings));

  app.get("/healthz", (context) => context.json({ status: "ok", engine: engineState() }));
  app.get("/readyz", readiness(sessions));
  app.get("/api/openapi.json", (context) => context.json(description));
  app.post("/api/sign-in", exchangeCode(sessions));
  app.post("/api/webhooks/:source", limitBody, webhooks(sessions));

  // Everything below, at these paths, has a caller.
  app.on("ALL", ["/api/*", "/mcp", "/metrics"], requireToken(sessions), limitBody);
  const mcp = mcpEndpoint((actor, use) => sessions.as(actor, use), sessions.writer.signal);
  app.all("/mcp", (context) => mcp(context.req.raw, context.var.actor));
  app.get("/metrics", metrics(sessions));
  app.get("/api/events", events(sessions));
  for (const route of routes) app.all(route.path, operationHandler(route, sessions));
  app.all("/api/*", noSuchRoute);

  app.route("/", dashboard());
  app.notFound(noSuchRoute);
  app.onError((error, context) => {
    if (isInternal(error))
      progress({
        message: `${context.req.method} ${context.req.path} failed: ${messageOf(error)}`,
        event: {
          name: "request_failed",
          level: "error",
          fields: { error: error.name, at: /^ +at (.*)$/m.exec(error.stack?.replace(error.message, "") ?? "")?.[1] },
        },
      });
    return answerError(context, error);
  });
  return app;
}
