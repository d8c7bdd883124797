import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** What the model does next. Its last step repeats. */
export type Step =
  | { shell: string }
  | { read: string }
  | { say: string }
  | { status: number; error: object; headers?: Record<string, string> };
type Move = { say: string } | { tool: string; input: object };
type Act = Exclude<Step, { status: number }>;

export const TOKENS = { input: 1000, output: 100 };

/** OpenAI's Responses API, as Codex uses it. */
function responses(step: Act, id: string) {
  const item =
    "say" in step
      ? { type: "message", role: "assistant", id, content: [{ type: "output_text", text: step.say }] }
      : {
          type: "function_call",
          call_id: id,
          name: "exec_command",
          arguments: JSON.stringify({ cmd: "shell" in step ? step.shell : `cat ${step.read}` }),
        };
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

/** Anthropic's Messages API. Like the real model, it gives an answer that is only JSON through the tool for that. */
function messages(step: Act, id: string) {
  let move: Move = "say" in step ? step : { tool: "Bash", input: { command: "shell" in step && step.shell } };
  if ("read" in step) move = { tool: "Read", input: { file_path: step.read } };
  if ("say" in step && step.say.startsWith("{")) move = { tool: "StructuredOutput", input: JSON.parse(step.say) };
  const [content_block, delta, stop_reason] =
    "say" in move
      ? [{ type: "text", text: "" }, { type: "text_delta", text: move.say }, "end_turn"]
      : [
          { type: "tool_use", id, name: move.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
          "tool_use",
        ];
  const usage = { input_tokens: TOKENS.input, output_tokens: 0 };
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "claude-sonnet-4-5", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: TOKENS.output } },
    { type: "message_stop" },
  ];
}

/** OpenAI's Chat Completions API, as OpenCode uses it. */
function completions(step: Act, id: string) {
  const call = (name: string, input: object) => ({
    tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
  });
  let delta: object = { content: "say" in step && step.say };
  if ("shell" in step) delta = call("bash", { command: step.shell, description: "Run" });
  if ("read" in step) delta = call("read", { filePath: step.read });
  const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output };
  return [
    { id, choices: [{ index: 0, delta }] },
    { id, choices: [{ index: 0, delta: {}, finish_reason: "say" in step ? "stop" : "tool_calls" }], usage },
  ];
}

function stream(response: ServerResponse, events: object[]) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events)
    response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  response.end();
}

/** A model on loopback that follows a script, in whichever of the three APIs it is asked. */
export async function scriptedModel(steps: Step[]) {
  const requests: Array<{ credential: string; body: string }> = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const api = { responses, messages, completions }[request.url?.split("?")[0]?.split("/").at(-1) ?? ""];
    if (!api || request.method !== "POST") return void response.writeHead(request.headers.upgrade ? 426 : 404).end();
    // OpenCode also asks for a title.
    if (api === completions && !body.includes('"tools"')) return stream(response, api({ say: "Title" }, "title"));

    const step = steps[requests.length] ?? steps.at(-1) ?? { say: "" };
    requests.push({ credential: `${request.headers["x-api-key"] ?? request.headers.authorization}`, body });
    if (!("status" in step)) return stream(response, api(step, `step_${requests.length}`));
    response.writeHead(step.status, {
      "content-type": "application/json",
      "retry-after-ms": "1",
      "x-should-retry": "false",
      ...step.headers,
    });
    response.end(JSON.stringify({ type: "error", error: step.error }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests, stop, heard: () => requests.map(({ body }) => body).join("\n") };
}

export type Model = Awaited<ReturnType<typeof scriptedModel>>;
