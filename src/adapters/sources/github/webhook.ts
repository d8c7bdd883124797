import { createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { z } from "zod";
import { blocked, messageOf } from "../../../core/errors.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import type { GithubWebhook } from "../../../core/sources/github.ts";

/** GitHub sends nothing larger. */
const PAYLOAD_LIMIT = 25 * 1024 * 1024;
const EVENTS = ["issues", "issue_comment", "discussion", "discussion_comment", "repository"];

const Payload = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }).optional(),
  issue: z.object({ pull_request: z.unknown().optional() }).optional(),
});

type Wake = (news: { sweep: boolean }) => void;

export function webhookSecret({ secret_env }: GithubWebhook, env: NodeJS.ProcessEnv): string {
  const secret = env[secret_env];
  if (secret) return secret;
  throw blocked("missing_secret", `${secret_env} is not set.`, `Set ${secret_env} to the webhook's secret.`);
}

/** Deliveries can be late, repeated or missing, so they only say that reading is worth while. None is stored. */
export async function listenForWebhooks(
  webhook: GithubWebhook,
  scope: string,
  { env, signal }: Surroundings,
  wake: Wake,
): Promise<void> {
  const secret = webhookSecret(webhook, env);
  const server = createServer({ requestTimeout: 30_000 }, (incoming, response) => {
    receive(incoming, secret, scope, wake).then(
      (status) => response.writeHead(status, { connection: "close" }).end(),
      () => response.writeHead(400, { connection: "close" }).end(),
    );
  });
  await once(server.listen(webhook.port, "127.0.0.1"), "listening").catch((error: unknown) => {
    const message = `Webhooks cannot be received on port ${webhook.port}: ${messageOf(error)}`;
    throw blocked("port_unavailable", message, "Choose another webhook.port in hearsay.yaml.");
  });
  if (!signal.aborted) await once(signal, "abort");
  server.close().closeAllConnections();
}

async function receive(incoming: IncomingMessage, secret: string, scope: string, wake: Wake): Promise<number> {
  const { method, headers } = incoming;
  if (method !== "POST") return 405;
  if (headers["content-length"] === undefined) return 411;
  if (Number(headers["content-length"]) > PAYLOAD_LIMIT) return 413;
  const bytes = Buffer.concat(await incoming.toArray());
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(bytes).digest("hex")}`);
  const given = Buffer.from(String(headers["x-hub-signature-256"]));
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return 401;

  const text = bytes.toString();
  const json = text.startsWith("payload=") ? new URLSearchParams(text).get("payload") : text;
  const { action, repository, issue } = Payload.parse(JSON.parse(json ?? ""));
  const event = String(headers["x-github-event"]);
  if (!EVENTS.includes(event) || repository?.full_name.toLowerCase() !== scope || issue?.pull_request) return 204;
  const isHiddenFromCursors =
    action === "deleted" || action === "transferred" || (event === "discussion_comment" && action === "edited");
  wake({ sweep: isHiddenFromCursors });
  return 202;
}
