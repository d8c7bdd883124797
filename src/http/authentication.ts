import { getConnInfo } from "@hono/node-server/conninfo";
import type { Context, Handler, MiddlewareHandler } from "hono";
import type { Actor } from "../core/roles.ts";
import { receiveDelivery } from "../operations/server/index.ts";
import { authenticate, signIn } from "../operations/token/sign-in.ts";
import { HttpError } from "./errors.ts";
import { RATES, rateLimit } from "./rate.ts";
import type { Sessions } from "./sessions.ts";

export interface Authenticated {
  Variables: { actor: Actor; bearer: string };
}

const GET_A_TOKEN = "Open the link that `hearsay serve` printed, or make a token with `hearsay token create`.";

function unauthorized(message: string, hint = GET_A_TOKEN): HttpError {
  return new HttpError(401, "unauthorized", message, hint, { "WWW-Authenticate": 'Bearer realm="hearsay"' });
}

function readBearer({ req }: Context): string {
  const bearer = /^Bearer +(\S+)$/i.exec(req.header("Authorization") ?? "")?.[1];
  if (!bearer) throw unauthorized("Authorization: expected `Bearer TOKEN`.");
  return bearer;
}

function clientAddress(context: Context): string {
  return getConnInfo(context).remote.address ?? "";
}

/** Wrong tokens never lock out a right one, since behind a proxy everyone has the same address. */
export function requireToken(sessions: Sessions): MiddlewareHandler<Authenticated> {
  const countRequest = rateLimit(RATES.requests);
  const countFailure = rateLimit(RATES.wrongTokens);
  return async (context, next) => {
    const bearer = readBearer(context);
    const actor = await authenticate(sessions.reader, bearer);
    if (!actor) {
      countFailure(clientAddress(context));
      throw unauthorized("The token is unknown, expired or revoked.");
    }
    countRequest(bearer);
    context.set("actor", actor);
    context.set("bearer", bearer);
    await next();
  };
}

export function exchangeCode(sessions: Sessions): Handler {
  const countFailure = rateLimit(RATES.wrongCodes);
  return async (context) => {
    const signedIn = await signIn(sessions.writer, readBearer(context));
    if (signedIn) return context.json(signedIn);
    countFailure(clientAddress(context));
    throw unauthorized(
      "This sign-in link has been used, or has expired.",
      "Start `hearsay serve` again for a new one, or make a token with `hearsay token create`.",
    );
  };
}

/** A webhook has no token. Its source checks its signature. */
export function webhooks(sessions: Sessions): Handler {
  const count = rateLimit(RATES.webhooks);
  return async (context) => {
    const { req } = context;
    count(clientAddress(context));
    const delivery = { headers: req.header(), body: new Uint8Array(await req.arrayBuffer()) };
    await sessions.reloadConfigIfChanged();
    const outcome = await receiveDelivery(sessions.writer, req.param("source") ?? "", delivery);
    if (outcome === "unsigned") {
      const hint = "Give the source a `webhook` in hearsay.yaml, and set the same secret at both ends.";
      throw new HttpError(401, "unauthorized", "No source's secret has signed this delivery.", hint);
    }
    return context.body(null, outcome === "ignored" ? 204 : 202);
  };
}
