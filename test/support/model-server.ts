import { onTestFinished } from "vitest";
import { type StandInAnswer, type StandInRequest, standIn } from "./stand-in.ts";

/** What a model was asked: the system prompt, and the fenced data parsed again. */
export interface Asked<Data> {
  instructions: string;
  data: Data;
}

/** A script returns this to send an HTTP response of its own, such as a 429, instead of a model's answer. */
export class RawResponse {
  readonly response: StandInAnswer;
  constructor(response: StandInAnswer) {
    this.response = response;
  }
}

type Content = string | Array<{ text: string }>;
type Messages = Array<{ role: string; content: Content }>;
interface Body {
  model: string;
  system?: Content;
  messages?: Messages;
  input?: Messages;
  tools?: Array<{ name: string }>;
  max_tokens?: number;
  max_output_tokens?: number;
}

/**
 * A scripted model on loopback that speaks chat completions, OpenAI's responses and Anthropic's messages. What
 * `script` returns is its answer: a string as it is, anything else as JSON. Every call uses 1,000 + 100 tokens.
 * It first thinks for `reasoning` tokens, and says nothing if they do not fit the request's limit.
 * `config` goes under `models.screen` or `models.triage`; it is cleared for public text only.
 */
export async function modelServer<Data = unknown>(script: (asked: Asked<Data>) => unknown, { reasoning = 0 } = {}) {
  const asked: Asked<Data>[] = [];
  const server = await standIn(async (request) => {
    const body: Body = JSON.parse(request.body);
    const [refused] = listRefusedPatterns(body);
    if (refused) return { status: 400, body: { error: { message: `Invalid schema: '${refused}' is not a 'regex'.` } } };
    if (reasoning > (body.max_tokens ?? body.max_output_tokens)) return respondCutShort(request, body);
    const question = parseQuestion<Data>(body);
    asked.push(question);
    const answer = await script(question);
    if (answer instanceof RawResponse) return answer.response;
    return respond(request, body, typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  onTestFinished(server.close);
  const prices = { input: 1, output: 10 };
  const config = { provider: "openai-compatible", model: "scripted", base_url: `${server.url}/v1`, prices };
  return { ...server, asked, config };
}

/** The patterns that OpenAI refuses, wherever they are in a schema or a request. */
export function listRefusedPatterns(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "pattern" && typeof inner === "string"
      ? [inner].filter((pattern) => /\\p\{|\(\?<?[=!]/i.test(pattern))
      : listRefusedPatterns(inner),
  );
}

function respondCutShort({ url }: StandInRequest, { model, max_tokens, max_output_tokens }: Body): StandInAnswer {
  const spent = max_tokens ?? max_output_tokens;
  const usage = { input_tokens: 1000, output_tokens: spent, output_tokens_details: { reasoning_tokens: spent } };
  if (url.pathname === "/v1/messages") {
    const content = [{ type: "thinking", thinking: "Well", signature: "s" }];
    return { body: { id: "msg_1", type: "message", model, content, stop_reason: "max_tokens", usage } };
  }
  if (url.pathname === "/v1/responses") {
    const ending = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
    const output = [{ type: "reasoning", id: "rs_1", summary: [] }];
    return { body: { id: "resp_1", object: "response", created_at: 1, model, output, usage, ...ending } };
  }
  const choices = [{ index: 0, message: { role: "assistant", content: "" }, finish_reason: "length" }];
  return { body: { id: "chatcmpl-1", model, choices, usage: { prompt_tokens: 1000, completion_tokens: spent } } };
}

function parseQuestion<Data>({ system, messages, input }: Body): Asked<Data> {
  const text = (content: Content = ""): string =>
    typeof content === "string" ? content : content.map((part) => part.text).join("");
  const all = messages ?? input ?? [];
  const fence = text(all.find(({ role }) => role === "user")?.content);
  return {
    instructions: text(system ?? all.find(({ role }) => role !== "user")?.content),
    data: JSON.parse(fence.split("\n").slice(1, -1).join("\n")),
  };
}

function respond({ url }: StandInRequest, { model, tools }: Body, text: string): StandInAnswer {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  if (url.pathname === "/v1/messages") {
    const name = tools?.[0]?.name;
    const content = [
      name ? { type: "tool_use", id: "toolu_1", name, input: JSON.parse(text) } : { type: "text", text },
    ];
    const stop_reason = name ? "tool_use" : "end_turn";
    return { body: { id: "msg_1", type: "message", role: "assistant", model, content, stop_reason, usage } };
  }
  if (url.pathname === "/v1/responses") {
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [{ type: "message", id: "msg_1", role: "assistant", status: "completed", content }];
    return { body: { id: "resp_1", object: "response", created_at: 1, status: "completed", model, output, usage } };
  }
  if (url.pathname !== "/v1/chat/completions") return { status: 404, body: { error: { message: "Not found" } } };
  const choices = [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }];
  const counted = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
  return { body: { id: "chatcmpl-1", object: "chat.completion", created: 1, model, choices, usage: counted } };
}
