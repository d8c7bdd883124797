import { createHmac } from "node:crypto";
import type { ConfigOf } from "../../../core/config/notices.ts";
import { blocked } from "../../../core/errors.ts";
import type { Destination } from "../../../core/ports/destination.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { callWebhook, examinePort } from "../http.ts";
import { PLAIN, renderNotice } from "../text.ts";
import { readVariable } from "../variables.ts";

const ENCODED_PREFIX = "whsec_";

/** One JSON POST with the headers of the Standard Webhooks scheme. It is signed if there is a secret. */
export function webhookDestination(config: ConfigOf<"webhook">, surroundings: Surroundings): Destination {
  const { url_env, secret_env } = config;
  return {
    async send(notice) {
      const json = JSON.stringify({ ...notice, text: renderNotice(notice, PLAIN) });
      // Receivers refuse an old timestamp as a replay, so this is the time of the try.
      const seconds = String(Math.floor(Date.now() / 1000));
      const headers: Record<string, string> = { "webhook-id": notice.id, "webhook-timestamp": seconds };
      if (secret_env) {
        const hmac = createHmac("sha256", readKey(surroundings.env, secret_env));
        headers["webhook-signature"] = `v1,${hmac.update(`${notice.id}.${seconds}.${json}`).digest("base64")}`;
      }
      await callWebhook(surroundings, url_env, { json, headers });
    },
    async examine() {
      if (secret_env) readKey(surroundings.env, secret_env);
      return `${await examinePort(surroundings, url_env)} Notices are ${secret_env ? "signed" : "not signed"}.`;
    },
  };
}

/** After `whsec_` a secret is base64. Any other secret is the key as it stands. */
function readKey(env: NodeJS.ProcessEnv, name: string): Buffer {
  const secret = readVariable(env, name);
  if (!secret.startsWith(ENCODED_PREFIX)) return Buffer.from(secret);
  const encoded = secret.slice(ENCODED_PREFIX.length);
  if (/^[A-Za-z\d+/]{2,}={0,2}$/.test(encoded)) return Buffer.from(encoded, "base64");
  throw blocked(
    "invalid_secret",
    `${name} starts with ${ENCODED_PREFIX}, but the rest is not base64.`,
    "Copy it again.",
  );
}
