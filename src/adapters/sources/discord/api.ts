import type { z } from "zod";
import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import { blocked, codeOf, type HearsayError } from "../../../core/errors.ts";
import { parseJson } from "../../../core/parse/json.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { type HttpAnswer, type HttpOptions, parseAnswer, request, type Service } from "../../../system/http.ts";
import { ErrorBody } from "./schemas.ts";

export const DISCORD_API = "https://discord.com/api/v10";
export const ACCESS_HINT = "Invite the bot to the server, and give it View Channel and Read Message History there.";

/** Unknown channel, member, message and user. A bare 404 could come from a proxy, and proves nothing. */
const NOT_FOUND_CODES = [10003, 10007, 10008, 10013];
const LONGEST_PAUSE_MS = 60_000;

export interface Api {
  token(): string;
  call(path: string, options?: HttpOptions): Promise<HttpAnswer>;
  get<Schema extends z.ZodType>(schema: Schema, path: string, query?: HttpOptions["query"]): Promise<z.output<Schema>>;
  /** Undefined only when Discord says that the thing does not exist. */
  find<Schema extends z.ZodType>(schema: Schema, path: string): Promise<z.output<Schema> | undefined>;
}

export function connect(config: DiscordSource, { env, signal, sleep }: Surroundings): Api {
  const tokenHint = `Set ${config.token_env} to the token on the Bot page of Discord's developer portal.`;
  const token = (): string => {
    const value = env[config.token_env]?.trim().replace(/^Bot /, "");
    if (!value) throw blocked("no_token", `${config.token_env} is not set.`, tokenHint);
    return value;
  };
  const service: Service = {
    base: config.api_url ?? DISCORD_API,
    signal,
    sleep,
    headers: () => ({ authorization: `Bot ${token()}`, "user-agent": "DiscordBot (hearsay-harness, 1)" }),
    throttledFor: (answer) => {
      const seconds = answer.status === 429 ? parseErrorBody(answer)?.retry_after : undefined;
      return seconds === undefined ? undefined : Math.ceil(seconds * 1000);
    },
  };
  const refilledAt = new Map<string, number>();

  // Discord bans an address that gets too many 429s, so this waits for a used-up rate limit to reset.
  async function call(path: string, options?: HttpOptions): Promise<HttpAnswer> {
    const bucket = path.replace(/(messages|members)\/\d+$/, "$1/id");
    const pause = (refilledAt.get(bucket) ?? 0) - Date.now();
    if (pause > 0) await sleep(Math.min(pause, LONGEST_PAUSE_MS));
    refilledAt.delete(bucket);
    const answer = await request(service, path, options);
    if (answer.headers.get("x-ratelimit-remaining") === "0")
      refilledAt.set(bucket, Date.now() + Number(answer.headers.get("x-ratelimit-reset-after")) * 1000);
    if (answer.status === 401)
      throw blocked("bad_token", `Discord refused the token in ${config.token_env}.`, tokenHint);
    return answer;
  }

  return {
    token,
    call,
    get: async (schema, path, query) => parseSuccess(schema, await call(path, { query })),
    async find(schema, path) {
      const answer = await call(path);
      const isGone = answer.status === 404 && NOT_FOUND_CODES.includes(parseErrorBody(answer)?.code ?? 0);
      return isGone ? undefined : parseSuccess(schema, answer);
    },
  };
}

export function parseSuccess<Schema extends z.ZodType>(schema: Schema, answer: HttpAnswer): z.output<Schema> {
  if (answer.status >= 300) throw toError(answer);
  return parseAnswer(schema, answer);
}

export function toError(answer: HttpAnswer): HearsayError {
  const said = parseErrorBody(answer)?.message.slice(0, 200);
  const message = `Discord answered ${answer.url.pathname} with ${answer.status}${said ? ` (${said})` : ""}.`;
  return answer.status >= 500
    ? blocked("service_failed", message, "Try again later.")
    : blocked("no_access", message, ACCESS_HINT);
}

/** Whether asking for other channels would be in vain, or would count towards a ban. */
export function affectsEveryChannel(error: unknown): boolean {
  return ["no_token", "bad_token", "no_intent", "rate_limited", "not_connected"].includes(codeOf(error) ?? "");
}

function parseErrorBody({ text }: HttpAnswer): z.infer<typeof ErrorBody> | undefined {
  return ErrorBody.safeParse(parseJson(text)).data;
}
