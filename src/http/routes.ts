import type { Context, Handler } from "hono";
import { z } from "zod";
import { invalid } from "../core/errors.ts";
import { parseInput } from "../core/parse/schema-issues.ts";
import { authorize } from "../core/roles.ts";
import {
  type InputOf,
  type OperationName,
  perform,
  type RemoteOperation,
  remoteOperations,
} from "../operations/index.ts";
import { idempotently } from "../operations/server/idempotency.ts";
import type { Authenticated } from "./authentication.ts";
import { toCsv } from "./csv.ts";
import { HttpError } from "./errors.ts";
import { asQuery, type Input, inputFromBody, inputFromQuery, type Schema } from "./input.ts";
import { RATES, rateLimit } from "./rate.ts";
import type { Sessions } from "./sessions.ts";

const PAGE_SIZE = 100;
const LARGEST_PAGE = 1000;

const Paging = z.object({
  limit: z.int().min(1, "expected 1 or more").max(LARGEST_PAGE, `expected at most ${LARGEST_PAGE}`).default(PAGE_SIZE),
  offset: z.int().min(0, "expected 0 or more").max(1e9, "expected a smaller number").default(0),
  format: z.enum(["json", "csv"]).default("json"),
});

export interface Route extends RemoteOperation {
  path: string;
  /** The input over HTTP, and its properties. */
  schema: Schema;
  fields: Record<string, Schema>;
}

type Run = (input: Input) => Promise<unknown>;

function withPaging(input: z.ZodObject): z.ZodObject {
  const size: unknown = input.shape.limit?.safeParse(undefined).data;
  const { limit } = Paging.shape;
  return input.extend({ ...Paging.shape, limit: typeof size === "number" ? limit.unwrap().default(size) : limit });
}

export function operationRoutes(): Route[] {
  return remoteOperations().map((operation) => {
    const input = operation.paging ? withPaging(operation.input) : operation.input;
    const { $schema, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
    const fields = (schema.properties ?? {}) as Route["fields"];
    return { ...operation, schema, fields, path: `/api/${operation.name.replaceAll(" ", "/")}` };
  });
}

/** Asks `read` for one row more than the page holds, to learn whether another page follows. */
async function answerPage(context: Context, route: Route, input: Input, read: Run): Promise<Response> {
  const { limit, offset, format } = parseInput(Paging, { limit: route.fields.limit?.default, ...input });
  const own = Object.fromEntries(Object.entries(input).filter(([name]) => !Object.hasOwn(Paging.shape, name)));
  const { by, rows: key } = route.paging ?? {};
  const skipped = by === "offset" ? 0 : offset;
  const result = (await read({ ...own, ...(by === "offset" && { offset }), limit: skipped + limit + 1 })) as object;
  const all: object[] = key ? Reflect.get(result, key) : result;
  const rows = all.slice(skipped, skipped + limit);
  if (all.length > skipped + limit)
    context.header("Link", `<${route.path}?${asQuery({ ...input, limit, offset: offset + limit })}>; rel="next"`);
  if (key) context.header("Rows-Key", key);
  if (format === "json") return context.json(key ? { ...result, [key]: rows } : rows);
  return context.body(toCsv(rows), 200, {
    "Content-Type": "text/csv; charset=utf-8",
    "Content-Disposition": `attachment; filename="${route.name.replace(" ", "-")}.csv"`,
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
    const run: Run = (given) => perform(session, route.name, given as InputOf<OperationName>);
    if (route.paging) return answerPage(context, route, input, run);
    const key = route.reads ? undefined : idempotencyKey(context);
    if (!key) return context.json((await run(input)) ?? null);
    const request = [route.name, input];
    const { result, replayed } = await idempotently(session, { bearer, key, request }, () => run(input));
    if (replayed) context.header("Idempotent-Replayed", "true");
    return context.json(result ?? null);
  };
}
