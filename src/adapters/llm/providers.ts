import type { LanguageModel } from "ai";
import type { ProviderConfig } from "../../core/config/models.ts";
import { fetchWithProxy } from "../../system/proxy/clients.ts";

const ANSWER_LIMIT = 4 * 1024 * 1024;

/** Named here, or the SDKs would take the address from the environment. */
const HOSTED = {
  anthropic: { url: "https://api.anthropic.com/v1", variable: "ANTHROPIC_API_KEY" },
  openai: { url: "https://api.openai.com/v1", variable: "OPENAI_API_KEY" },
};

/** The variable that holds its key, if it needs one. A maker's usual key is never sent to a `base_url` unasked. */
export function keyVariable({ provider, api_key_env, base_url }: ProviderConfig): string | undefined {
  const isHosted = !base_url && (provider === "anthropic" || provider === "openai");
  return api_key_env ?? (isHosted ? HOSTED[provider].variable : undefined);
}

export async function languageModel(config: ProviderConfig, key: string | undefined): Promise<LanguageModel> {
  const hosted = (url: string): { baseURL: string; apiKey: string; fetch: typeof fetch } => ({
    baseURL: config.base_url ?? url,
    apiKey: key ?? "none",
    fetch: guardedFetch,
  });
  if ("structured_output" in config) {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return createOpenAICompatible({
      name: "compatible",
      baseURL: config.base_url,
      apiKey: key,
      fetch: guardedFetch,
      supportsStructuredOutputs: config.structured_output,
    })(config.model);
  }
  if (config.provider === "anthropic")
    return (await import("@ai-sdk/anthropic")).createAnthropic(hosted(HOSTED.anthropic.url))(config.model);
  return (await import("@ai-sdk/openai")).createOpenAI(hosted(HOSTED.openai.url))(config.model);
}

/** Caps the answer at 4 MB, and follows no redirect, which would send the key and the text to another host. */
const guardedFetch: typeof fetch = async (url, options) => {
  const response = await fetchWithProxy(String(url), options ?? {});
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > ANSWER_LIMIT) stream.error(new Error("the answer is over the limit of 4 MB"));
      else stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(capped), response);
};
