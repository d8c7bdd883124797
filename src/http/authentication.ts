import { getConnInfo } from "@hono/node-server/conninfo";
import type { Context, Handler, MiddlewareHandler } from "hono";
import type { Actor } from "../core/roles.ts";
import { authenticate, signIn } from "../operations/token/sign-in.ts";
import { Refusal } from "./errors.ts";
import { RATES, rateLimit } from "./rate.ts";
import type { Sessions } from "./sessions.ts";

export interface Authenticated {
  Variables: { actor: Actor; bearer: string };
}

const GET_A_TOKEN = "Open the link that `hearsay serve` printed, or make a token with `hearsay token create`.";

function unauthorized(message: string, hint = GET_A_TOKEN): Refusal {
  return new Refusal(401, "unauthorized", message, hint, { "WWW-Authenticate": 'Bearer realm="hearsay"' });
}

function bearerOf({ req }: Context): string {
  const bearer = /^Bearer +(\S+)$/i.exec(req.header("Authorization") ?? "")?.[1];
  if (!bearer) throw unauthorized("Authorization: expected `Bearer TOKEN`.");
  return bearer;
}

export function addressOf(context: Context): string {
  return getConnInfo(context).remote.address ?? "";
}

/** Wrong tokens never lock out a right one, since behind a proxy everyone has the same address. */
export function requireToken(sessions: Sessions): MiddlewareHandler<Authenticated> {
  const countRequest = rateLimit(RATES.requests);
  const countFailure = rateLimit(RATES.wrongTokens);
  return async (context, next) => {
    const bearer = bearerOf(context);
    const actor = await authenticate(sessions.reader, bearer);
    if (!actor) {
      countFailure(addressOf(context));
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
    const signedIn = await signIn(sessions.writer, bearerOf(context));
    if (signedIn) return context.json(signedIn);
    countFailure(addressOf(context));
    throw unauthorized(
      "This sign-in link has been used, or has expired.",
      "Start `hearsay serve` again for a new one, or make a token with `hearsay token create`.",
    );
  };
}
