import type { Handler } from "hono";
import { receiveDelivery } from "../operations/server/serve.ts";
import { addressOf } from "./authentication.ts";
import { Refusal } from "./errors.ts";
import { RATES, rateLimit } from "./rate.ts";
import type { Sessions } from "./sessions.ts";

/** A delivery bears a signature in place of a token. */
export function webhooks(sessions: Sessions): Handler {
  const count = rateLimit(RATES.webhooks);
  return async (context) => {
    const { req } = context;
    count(addressOf(context));
    const delivery = { headers: req.header(), body: new Uint8Array(await req.arrayBuffer()) };
    await sessions.followConfig();
    const outcome = await receiveDelivery(sessions.writer, req.param("source") ?? "", delivery);
    if (outcome === "unsigned") {
      const hint = "Give the source a `webhook` in hearsay.yaml, and set the same secret at both ends.";
      throw new Refusal(401, "unauthorized", "No source's secret has signed this delivery.", hint);
    }
    return context.body(null, outcome === "ignored" ? 204 : 202);
  };
}
