import { once } from "node:events";
import { connect } from "node:net";
import { blocked, codeOf } from "../../core/errors.ts";
import { ANSWER_LOST, Throttled } from "../../core/ports/destination.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import { chooseProxy } from "../../system/proxy/choose.ts";
import { fetchWithProxy } from "../../system/proxy/clients.ts";
import { checkWriteGuard } from "../../system/write-guard.ts";
import { readAddress } from "./variables.ts";

// A webhook's URL is its password, and the errors of system/http.ts quote hosts and paths. So these do not use it.

const TIMEOUT_MS = 15_000;
const USUAL_REST_MS = 30_000;
const LONGEST_REST_MS = 3_600_000;
/** The codes of a connection that was made, and then lost. */
const CUT_OFF = ["UND_ERR_SOCKET", "ECONNRESET"];

interface Call {
  /** Left out, the request is a GET. */
  json?: string;
  headers?: Record<string, string>;
  query?: Record<string, string>;
}

/** Sends one request to the URL in `variable`, and throws unless the answer is a success. It follows no redirect. */
export async function callWebhook({ env, signal }: Surroundings, variable: string, call: Call = {}): Promise<void> {
  const { url, user, password } = readAddress(env, variable, "http");
  const { json, query = {} } = call;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const headers = {
    "user-agent": "hearsay",
    ...(json && { "content-type": "application/json" }),
    ...((user || password) && { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` }),
    ...call.headers,
  };
  if (json) await checkWriteGuard(signal);
  const request = { method: json ? "POST" : "GET", headers, body: json, signal: withTimeout(signal) };
  const response = await fetchWithProxy(url, request).catch((error: unknown) => noAnswer(variable, error, signal));
  await response.body?.cancel().catch(() => {});
  if (response.ok) return;
  if (response.status === 429) throw new Throttled(variable, restAskedFor(response.headers));
  const { status } = response;
  throw blocked("notice_refused", `The service at $${variable} answered with status ${status}.`, cureFor(status));
}

/** For a service that can only be posted to: connects to its port, and sends nothing. */
export async function examinePort({ env, signal }: Surroundings, variable: string): Promise<string> {
  const { url } = readAddress(env, variable, "http");
  if (chooseProxy(url)) return `${variable} holds a URL, which is behind a proxy and was not tried.`;
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ""), port });
  await once(socket, "connect", { signal: withTimeout(signal) })
    .catch((error: unknown) => noAnswer(variable, error, signal))
    .finally(() => socket.destroy());
  return `The host at $${variable} takes connections.`;
}

function withTimeout(signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
}

function noAnswer(variable: string, error: unknown, signal: AbortSignal): never {
  signal.throwIfAborted();
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const isLate = cause instanceof Error && cause.name === "TimeoutError";
  const why = isLate ? `within ${TIMEOUT_MS / 1000} s` : `(${codeOf(cause) ?? "no connection"})`;
  const code = isLate || CUT_OFF.includes(codeOf(cause) ?? "") ? ANSWER_LOST : "no_answer";
  throw blocked(code, `The service at $${variable} did not answer ${why}.`, "Check the URL and the network.");
}

/** Retry-After holds seconds or a date. */
function restAskedFor(headers: Headers): number {
  const value = headers.get("retry-after") ?? "";
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? USUAL_REST_MS : Math.min(Math.max(ms, 0), LONGEST_REST_MS);
}

function cureFor(status: number): string {
  if (status >= 500) return "The fault is the service's, and may pass.";
  if (status < 400) return "Hearsay follows no redirect. Put the final URL in that variable.";
  return "The webhook may be deleted, or its URL or secret wrong. Check with `hearsay notice test`.";
}
