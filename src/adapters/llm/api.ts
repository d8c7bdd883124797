import type { LanguageModelUsage } from "ai";
import type { ProviderConfig } from "../../core/config/models.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import type { Model, ModelRequest, ModelResult } from "../../core/ports/model.ts";
import { UNKNOWN_USAGE, type Usage } from "../../core/records/task.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { NEVER_CONNECTED } from "../../system/http.ts";
import { isStrictSchema } from "../agents/json.ts";
import { priceTokens } from "../agents/usage.ts";
import { buildPrompt } from "./prompt.ts";
import { keyVariable, languageModel } from "./providers.ts";

// Providers share no code for a prompt that is too long or that their filter stops.
const REJECTED_PROMPT =
  /context (length|size|window)|prompt is too long|content (management |filter|policy)|invalid prompt/i;

/** OpenAI advises the second for reasoning models. It is not the first, since other models refuse so high a limit. */
const OUTPUT_TOKENS = { usual: 4096, withRoomToReason: 25_000 };

/** A provider's API, through the AI SDK. It never retries, because the caller counts each request's cost. */
export function apiModel(config: ProviderConfig): Model {
  return {
    reserveFor(request) {
      const { system, user } = buildPrompt(request);
      // A token is at least one byte long, so the prompt's size in bytes is an upper bound.
      const most = { input: Buffer.byteLength(system + user), cached: 0, output: outputLimit(config, request) };
      return priceTokens(most, config.prices).cost_usd ?? config.call_usd;
    },
    answer: (request) => answer(config, request),
  };
}

async function answer(config: ProviderConfig, request: ModelRequest): Promise<ModelResult> {
  const { APICallError, generateText, jsonSchema, NoObjectGeneratedError, Output } = await import("ai");
  // The SDK prints its warnings on stdout, which belongs to --json.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const key = process.env[keyVariable(config) ?? ""]?.trim();
  const { system, user } = buildPrompt(request);
  const deadline = AbortSignal.timeout(milliseconds(config.timeout));
  try {
    const { text, usage, finishReason, reasoningText } = await generateText({
      model: await languageModel(config, key),
      system,
      prompt: user,
      output: Output.object({ schema: jsonSchema(request.schema), name: "answer" }),
      maxOutputTokens: outputLimit(config, request),
      maxRetries: 0,
      // Hosted reasoning models refuse a temperature; small local ones need it low.
      ...(config.provider === "local" && { temperature: 0 }),
      abortSignal: AbortSignal.any([request.signal, deadline]),
      providerOptions: {
        openai: { store: false, strictJsonSchema: isStrictSchema(request.schema) },
        compatible: { strictJsonSchema: isStrictSchema(request.schema) },
      },
    });
    if (finishReason === "length" && parseJson(text) === undefined)
      return cutShort(config, request, usage, reasoningText ? "" : text);
    return { stop: "said", text, usage: toUsage(config, usage) };
  } catch (error) {
    request.signal.throwIfAborted();
    if (NoObjectGeneratedError.isInstance(error) && error.finishReason === "length")
      return cutShort(config, request, error.usage, error.text ?? "");
    if (NoObjectGeneratedError.isInstance(error))
      return { stop: "said", text: error.text ?? "", usage: toUsage(config, error.usage) };
    if (deadline.aborted) return { stop: "failed", reason: `no answer within ${config.timeout}`, usage: UNKNOWN_USAGE };
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const wasNotProcessed = status ? status >= 300 && status < 500 : NEVER_CONNECTED.includes(codeOf(cause) ?? "");
    const reason = `${status ? `HTTP ${status}, ` : ""}${messageOf(error)}`;
    const isPromptRejected = status === 413 || (status === 400 && REJECTED_PROMPT.test(reason));
    return {
      stop: isPromptRejected ? "refused" : "failed",
      reason: key ? reason.replaceAll(key, "[redacted: the model's key]") : reason,
      usage: { ...UNKNOWN_USAGE, cost_usd: wasNotProcessed ? 0 : null },
    };
  }
}

function outputLimit({ max_output_tokens }: ProviderConfig, { withRoomToReason }: ModelRequest): number {
  return max_output_tokens ?? (withRoomToReason ? OUTPUT_TOKENS.withRoomToReason : OUTPUT_TOKENS.usual);
}

/** Only reasoning earns more room. A model that wrote nothing but its answer is most likely repeating itself. */
function cutShort(
  config: ProviderConfig,
  request: ModelRequest,
  used: LanguageModelUsage | undefined,
  text: string,
): ModelResult {
  const usage = toUsage(config, used);
  const wasReasoning = !!used?.outputTokenDetails.reasoningTokens || !/^\s*[{`]/.test(text);
  const mayGrow = wasReasoning && config.max_output_tokens === undefined && !request.withRoomToReason;
  const reason = `It used up its ${outputLimit(config, request)} output tokens, which include reasoning.`;
  if (mayGrow) return { stop: "needs_room", reason, usage };
  return { stop: "refused", reason: `${reason} Raise models.${request.purpose}.max_output_tokens.`, usage };
}

function toUsage({ prices }: ProviderConfig, usage: LanguageModelUsage | undefined): Usage {
  const { inputTokens: input = 0, outputTokens: output = 0 } = usage ?? {};
  // A server that counts nothing shows up as zero tokens, which is not the same as free.
  if (![input, output].every((tokens) => Number.isInteger(tokens) && tokens > 0 && tokens < 2 ** 31))
    return UNKNOWN_USAGE;
  const cached = Math.min(input, usage?.inputTokenDetails.cacheReadTokens ?? 0);
  return priceTokens({ input, cached, output }, prices);
}
