import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import { blocked, codeOf } from "../../../core/errors.ts";
import { parseJson } from "../../../core/parse/json.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { proxyAgent } from "../../../system/proxy/clients.ts";
import { type Api, DISCORD_API } from "./api.ts";
import { Frame, Gateway } from "./schemas.ts";

const OP = { dispatch: 0, heartbeat: 1, identify: 2, reconnect: 7, invalidSession: 9, hello: 10, heartbeatAck: 11 };
/** GUILDS and GUILD_MESSAGES. The text is read over REST, so no privileged intent is asked for. */
const INTENTS = (1 << 0) | (1 << 9);
/**
 * A refused token, shard, version or intent, which no new connection would cure. Only one connection is used, so a bot
 * that Discord requires to shard is only polled.
 */
const FINAL_CLOSE_CODES = [4004, 4010, 4011, 4012, 4013, 4014];
const FINAL_ERRORS = ["no_token", "bad_token", "other_origin", "gateway_refused"];
/** Discord resets the token of a bot that uses up its 1000 sessions a day. */
const SPARE_SESSIONS = 100;
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 10 * 60_000;
const GREETING_TIMEOUT_MS = 30_000;

/** Passes on the gateway's events until the signal aborts. No session is resumed: REST fills in what was missed. */
export async function followGateway(
  api: Api,
  config: DiscordSource,
  { signal, sleep }: Surroundings,
  onEvent: (event: Frame) => void,
): Promise<void> {
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const began = Date.now();
    let refill = 0;
    try {
      const { url, session_start_limit: sessions } = await api.get(Gateway, "/gateway/bot");
      if (sessions.remaining < SPARE_SESSIONS) refill = sessions.reset_after;
      else throwIfFinal(await runConnection(trustedAddress(url, config), api.token(), signal, onEvent));
    } catch (error) {
      if (FINAL_ERRORS.includes(codeOf(error) ?? "")) throw error;
    }
    if (Date.now() - began > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
    if (signal.aborted) return;
    await sleep(Math.max(pause, refill)).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }
}

/** The token goes to the gateway too, so that must be Discord's own, or on the origin of the API. */
export function trustedAddress(address: string, { api_url = DISCORD_API }: Pick<DiscordSource, "api_url">): URL {
  const url = new URL(address);
  const { origin } = new URL(api_url);
  const isDiscord = origin === new URL(DISCORD_API).origin && /^wss:\/\/[\w.-]+\.discord\.gg$/.test(url.origin);
  if (!isDiscord && url.origin !== origin.replace(/^http/, "ws")) {
    throw blocked(
      "other_origin",
      `${origin} names a gateway at ${url.origin}, where Hearsay does not send the token.`,
      "Check `api_url` in hearsay.yaml.",
    );
  }
  url.search = "?v=10&encoding=json";
  return url;
}

function throwIfFinal(closeCode: number): void {
  if (!FINAL_CLOSE_CODES.includes(closeCode)) return;
  throw blocked("gateway_refused", `Discord's gateway refused the bot (code ${closeCode}).`, "Run `hearsay doctor`.");
}

/** One connection, to its end. Gives the code that it was closed with. */
async function runConnection(
  url: URL,
  token: string,
  signal: AbortSignal,
  onEvent: (event: Frame) => void,
): Promise<number> {
  const { WebSocket } = await import("ws");
  const agent = await proxyAgent(url);
  signal.throwIfAborted();
  const socket = new WebSocket(url, { agent });
  const send = (op: number, d: unknown): void => socket.send(JSON.stringify({ op, d }));
  const hangUp = (): void => socket.terminate();
  let timer = setTimeout(hangUp, GREETING_TIMEOUT_MS);
  let sequence: number | null = null;
  let isAnswered = true;

  function beat(): void {
    if (isAnswered) send(OP.heartbeat, sequence);
    else hangUp();
    isAnswered = false;
  }

  socket.on("message", (data) => {
    const frame = Frame.safeParse(parseJson(String(data))).data;
    sequence = frame?.s ?? sequence;
    if (frame?.op === OP.hello) {
      clearTimeout(timer);
      timer = setInterval(beat, frame.d.heartbeat_interval ?? GREETING_TIMEOUT_MS);
      const properties = { os: process.platform, browser: "hearsay", device: "hearsay" };
      send(OP.identify, { token, intents: INTENTS, properties });
    } else if (frame?.op === OP.dispatch) onEvent(frame);
    else if (frame?.op === OP.heartbeat) send(OP.heartbeat, sequence);
    else if (frame?.op === OP.heartbeatAck) isAnswered = true;
    else if (frame?.op === OP.reconnect || frame?.op === OP.invalidSession) hangUp();
  });
  socket.on("error", hangUp);
  signal.addEventListener("abort", hangUp);
  const code = await new Promise<number>((resolve) => socket.on("close", resolve));
  signal.removeEventListener("abort", hangUp);
  clearTimeout(timer);
  return code;
}
