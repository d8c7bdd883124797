import type { IncomingMessage } from "node:http";
import type { HttpRequest } from "../../../core/cases/values.ts";
import { codeOf, messageOf } from "../../../core/errors.ts";
import { proxyAgent } from "../../../system/proxy/clients.ts";
import { Timeout } from "./poll.ts";
import { type Evidence, MAX_EVIDENCE_BYTES, type RunningCase } from "./running-case.ts";
import { expandUrl, expandVariables } from "./variables.ts";

/** Sends the request of an HTTP trigger or probe. A redirect is returned as the answer, and is not followed. */
export async function sendRequest(running: RunningCase, wanted: HttpRequest, timeoutMs: number): Promise<Evidence> {
  const address = expandUrl(running, wanted.url);
  if (!URL.canParse(address)) throw new Error(`${address} is not a URL; is each of its variables set?`);
  const url = new URL(address);
  const body = buildBody(running, wanted);
  const method = wanted.method ?? (body === undefined ? "GET" : "POST");
  const headers = {
    ...(wanted.json !== undefined && { "content-type": "application/json" }),
    ...(body !== undefined && { "content-length": Buffer.byteLength(body) }),
    ...Object.fromEntries(
      Object.entries(wanted.headers ?? {}).map(([name, value]) => [name, expandVariables(running, value)]),
    ),
  };
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const agent = (await proxyAgent(url)) ?? false;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, signal, agent }, resolve).on("error", reject).end(body);
    });
    const bytes = await readBody(response);
    // A body that ends with its connection looks whole when the connection is cut.
    signal.throwIfAborted();
    return { text: bytes.toString(), bytes, status: response.statusCode };
  } catch (error) {
    if (signal.aborted) throw new Timeout(`${method} ${wanted.url}: it ran out of time`);
    const why = codeOf(error) === "ECONNREFUSED" ? "the connection was refused" : messageOf(error);
    throw new Error(`${method} ${wanted.url}: ${why}`);
  }
}

function buildBody(running: RunningCase, { json, body }: HttpRequest): string | undefined {
  if (json === undefined) return body && expandVariables(running, body);
  return JSON.stringify(json, (_, value: unknown) =>
    typeof value === "string" ? expandVariables(running, value) : value,
  );
}

async function readBody(response: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_EVIDENCE_BYTES) throw new Error("the answer is larger than the limit of 16 MB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
