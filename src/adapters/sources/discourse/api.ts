import { z } from "zod";
import { DISCOURSE_KEY_VARIABLE, type DiscourseSource } from "../../../core/config/sources/discourse.ts";
import { blocked, type HearsayError } from "../../../core/errors.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { type HttpAnswer, type HttpOptions, parseAnswer, request, type Service } from "../../../system/http.ts";

export interface Forum extends Service {
  /** The scope of its items. */
  host: string;
  keyVariable: string;
  hasKey: boolean;
}

export function connect({ url, token_env, username }: DiscourseSource, { env, signal, sleep }: Surroundings): Forum {
  const key = env[token_env]?.trim();
  const forum: Forum = {
    base: url.replace(/\/$/, ""),
    host: new URL(url).host,
    keyVariable: token_env,
    hasKey: Boolean(key),
    signal,
    sleep,
    headers(): Record<string, string> {
      if (key) return { "api-key": key, ...(username && { "api-username": username }) };
      // A public forum can be read without a key. If the config names a user or a variable, the key is required.
      if (username || token_env !== DISCOURSE_KEY_VARIABLE) throw missingKeyError(forum);
      return {};
    },
  };
  return forum;
}

export function missingKeyError(forum: Forum): HearsayError {
  return blocked("token_missing", `${forum.keyVariable} is not set.`, keyHint(forum));
}

export function keyHint({ keyVariable, base }: Forum): string {
  return `Set ${keyVariable} to a global key for a single user, from ${base}/admin/api/keys.`;
}

export function isDenied({ status }: HttpAnswer): boolean {
  return status === 401 || status === 403;
}

export function isGone({ status }: HttpAnswer): boolean {
  return status === 404 || status === 410;
}

/** The JSON of a successful answer. Any other is thrown, with a hint. */
export function parseSuccess<Schema extends z.ZodType>(
  forum: Forum,
  schema: Schema,
  answer: HttpAnswer,
): z.output<Schema> {
  if (answer.status < 300) return parseAnswer(schema, answer);
  const message = `${forum.host} answered ${answer.url.pathname} with HTTP ${answer.status}.`;
  if (answer.status >= 500) throw blocked("service_failed", message, "Try again later.");
  const cure = isDenied(answer) ? keyHint(forum) : "Check the forum's address, and what the key's user may see.";
  throw blocked("access_refused", message, cure);
}

export async function get<Schema extends z.ZodType>(
  forum: Forum,
  path: string,
  schema: Schema,
  query?: HttpOptions["query"],
): Promise<z.output<Schema>> {
  return parseSuccess(forum, schema, await request(forum, path, { query }));
}

const Session = z.object({ current_user: z.object({ id: z.int(), username: z.string() }) });

/** The user that the key acts as. */
export async function identify(forum: Forum): Promise<z.infer<typeof Session>["current_user"]> {
  if (!forum.hasKey) throw missingKeyError(forum);
  return (await get(forum, "/session/current.json", Session)).current_user;
}
