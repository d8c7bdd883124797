import { createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { z } from "zod";
import type { GithubWebhook } from "../../../core/config/sources/github.ts";
import { blocked, ignoreHearsayError, invalid, messageOf } from "../../../core/errors.ts";
import type { Delivery, Receipt, Surroundings } from "../../../core/ports/source.ts";
import { hasMarker } from "../marker.ts";
import { ownLogin, type Repo } from "./api.ts";
import { DISCUSSION_LIFE_MS } from "./discussions.ts";

/** GitHub sends nothing larger. */
const PAYLOAD_LIMIT = 25 * 1024 * 1024;
const EVENTS = [
  ...["issues", "issue_comment", "discussion", "discussion_comment", "repository"],
  ...["pull_request", "pull_request_review", "pull_request_review_comment", "release"],
];
/** What Hearsay does that leaves no marker, so that only the sender tells. */
const UNMARKED_ACTS: Record<string, string[]> = {
  issues: ["labeled", "unlabeled", "closed", "reopened"],
  pull_request: ["opened", "edited", "synchronize", "closed"],
};

const Body = z.string().nullish();
const Payload = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }).optional(),
  sender: z.object({ login: z.string() }).optional(),
  issue: z.object({ pull_request: z.unknown().optional(), body: Body }).optional(),
  discussion: z.object({ updated_at: z.string().optional() }).optional(),
  comment: z.object({ created_at: z.string().optional(), body: Body }).optional(),
});
type Payload = z.infer<typeof Payload>;

type Wake = (news: { sweep: boolean }) => void;

export function webhookSecret({ secret_env }: GithubWebhook, env: NodeJS.ProcessEnv): string {
  const secret = env[secret_env];
  if (secret) return secret;
  throw blocked("missing_secret", `${secret_env} is not set.`, `Set ${secret_env} to the webhook's secret.`);
}

/** Deliveries can be late, repeated or missing, so each only triggers a read of the API. None is stored. */
export async function listenForWebhooks(
  webhook: GithubWebhook,
  repo: Repo,
  surroundings: Surroundings,
  wake: Wake,
): Promise<void> {
  const { env, signal } = surroundings;
  const secret = webhookSecret(webhook, env);
  const server = createServer({ requestTimeout: 30_000 }, (incoming, response) => {
    receive(incoming, (delivery) => judgeDelivery(delivery, secret, repo, surroundings), wake).then(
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

async function receive(
  incoming: IncomingMessage,
  judge: (delivery: Delivery) => Promise<Receipt>,
  wake: Wake,
): Promise<number> {
  const { method, headers } = incoming;
  if (method !== "POST") return 405;
  if (headers["content-length"] === undefined) return 411;
  if (Number(headers["content-length"]) > PAYLOAD_LIMIT) return 413;
  const receipt = await judge({ headers, body: Buffer.concat(await incoming.toArray()) });
  if (receipt === "unsigned") return 401;
  if (receipt === "ignored") return 204;
  wake({ sweep: receipt === "sweep" });
  return 202;
}

function parsePayload(body: Uint8Array): Payload {
  const text = new TextDecoder().decode(body);
  const json = text.startsWith("payload=") ? new URLSearchParams(text).get("payload") : text;
  try {
    return Payload.parse(JSON.parse(json ?? ""));
  } catch (cause) {
    throw invalid("invalid_input", "body: not one of GitHub's events.", "Send the event as GitHub does.", { cause });
  }
}

export async function judgeDelivery(
  { headers, body }: Delivery,
  secret: string | undefined,
  repo: Repo,
  { changesIssues }: Surroundings,
): Promise<Receipt> {
  if (!secret) return "unsigned";
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(String(headers["x-hub-signature-256"]));
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return "unsigned";

  const payload = parsePayload(body);
  const { action, repository, issue, discussion, comment } = payload;
  const event = String(headers["x-github-event"]);
  if (!EVENTS.includes(event) || repository?.full_name.toLowerCase() !== repo.scope) return "ignored";
  const mayBeOwn = event !== "issues" || changesIssues;
  if (mayBeOwn && (await isOwnWrite(repo, event, payload))) return "ignored";
  // Nothing on a pull request or a release is a report, so a deletion there calls for no sweep.
  if (issue?.pull_request || event.startsWith("pull_request") || event === "release") return "read";
  // A comment that did not count as a change to its discussion is only found if the discussion is a recent one.
  const isInOldDiscussion =
    Date.parse(comment?.created_at ?? "") - Date.parse(discussion?.updated_at ?? "") > DISCUSSION_LIFE_MS;
  const isHiddenFromCursors =
    action === "deleted" ||
    action === "transferred" ||
    (event === "discussion_comment" && (action === "edited" || isInOldDiscussion));
  return isHiddenFromCursors ? "sweep" : "read";
}

/** A mistake here only leaves a person's act to the next poll, so a marker is believed whoever wrote it. */
async function isOwnWrite(
  repo: Repo,
  event: string,
  { action = "", sender, issue, comment }: Payload,
): Promise<boolean> {
  if (comment) return hasMarker(comment.body);
  if (event === "issues" && action === "opened") return hasMarker(issue?.body);
  if (!sender || !repo.service.hasCredentials || !UNMARKED_ACTS[event]?.includes(action)) return false;
  return sender.login === (await ownLogin(repo).catch(ignoreHearsayError));
}
