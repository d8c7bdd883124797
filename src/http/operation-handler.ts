import type { Context, Handler } from "hono";
import { invalid } from "../core/errors.ts";
import { authorize } from "../core/roles.ts";
import { type InputOf, type OperationName, perform } from "../operations/index.ts";
import { idempotently } from "../operations/server/idempotency.ts";
import type { Authenticated } from "./authentication.ts";
import { toCsv } from "./csv.ts";
import { HttpError } from "./errors.ts";
import { type Input, inputFromBody, inputFromQuery } from "./input.ts";
import { type Page, readPage } from "./paging.ts";
import { RATES, rateLimit } from "./rate.ts";
import type { Route } from "./routes.ts";
import type { Sessions } from "./sessions.ts";

function answerPage(context: Context, { name, paging }: Route, { result, rows, format, next }: Page): Response {
  if (next) context.header("Link", `<${next}>; rel="next"`);
  if (paging?.rows) context.header("Rows-Key", paging.rows);
  if (format === "json") return context.json(result);
  return context.body(toCsv(rows), 200, {
    "Content-Type": "text/csv; charset=utf-8",
    "Content-Disposition": `attachment; filename="${name.replace(" ", "-")}.csv"`,
  });
}

function idempotencyKey({ req }: Context): string | undefined {
  const key = req.header("Idempotency-Key");
  if (key === undefined || /^[ -~]{1,255}$/.test(key)) return key;
  throw invalid("invalid_input", "Idempotency-Key: expected 1 to 255 ASCII characters.", "A UUID will do.");
}

export function operationHandler(route: Route, sessions: Sessions): Handler<Authenticated> {
  const methods = route.reads ? ["GET", "HEAD", "POST"] : ["POST"];
  const countIntake = route.name === "intake" ? rateLimit(RATES.intake) : undefined;
  return async (context) => {
    const { req } = context;
    const { actor, bearer } = context.var;
    // Before the input is read, so that the wrong role gets 403 whatever it sends.
    authorize(actor, route.permission);
    if (!methods.includes(req.method)) {
      const Allow = methods.join(", ");
      throw new HttpError(405, "wrong_method", `${route.path} takes no ${req.method}.`, `Use ${Allow}.`, { Allow });
    }
    countIntake?.(bearer);
    const input = req.method === "POST" ? await inputFromBody(req) : inputFromQuery(req, route.fields);
    const session = await sessions.as(actor, route);
    const run = (given: Input): Promise<unknown> => perform(session, route.name, given as InputOf<OperationName>);
    if (route.paging) return answerPage(context, route, await readPage(route, input, run));
    const key = route.reads ? undefined : idempotencyKey(context);
    if (!key) return context.json((await run(input)) ?? null);
    const request = [route.name, input];
    const { result, replayed } = await idempotently(session, { bearer, key, request }, () => run(input));
    if (replayed) context.header("Idempotent-Replayed", "true");
    return context.json(result ?? null);
  };
}
