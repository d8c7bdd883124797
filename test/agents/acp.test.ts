import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { runSession, SILENCE_MINUTES } from "../../src/adapters/agents/acp/session.ts";
import { shellQuote } from "../../src/system/process.ts";
import { git } from "../support/repository.ts";
import { agentFrom, newUser, plainRequest } from "./programs.ts";

const OPENS = `post({ id: (await next()).id, result: { protocolVersion: 1 } });
  post({ id: (await next()).id, result: { sessionId: "s" } });
  const { id } = await next();`;

/** A stand-in agent, for what OpenCode never does. `turn` is its code for the prompt. */
function standIn(turn: string, config = {}, opening = OPENS) {
  newUser();
  const script = `const post = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const update = (update) => post({ method: "session/update", params: { sessionId: "s", update } });
  const lines = require("readline").createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const next = async () => {
    const message = JSON.parse((await lines.next()).value);
    return message.id === null ? next() : message; // The error that answers "Starting up".
  };
  const ask = (method, params) => (post({ id: "q", method, params: { sessionId: "s", ...params } }), next());
  (async () => {
    console.log("Starting up");
    ${opening}
    const end = (answer, result) => {
      update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: JSON.stringify(answer) } });
      post({ id, result: { stopReason: "end_turn", ...result } });
    };
    ${turn}
  })();`;
  return agentFrom({ kind: "acp", run: `node -e ${shellQuote(script)}`, ...config });
}

const ASKS = `const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind }));
  const risks = [];
  for (const kind of ["read", "edit", "execute", undefined])
    risks.push((await ask("session/request_permission", { toolCall: { toolCallId: "t", kind }, options })).result.outcome.optionId);
  risks.push((await ask("fs/write_text_file", {})).error.message);
  end({ outcome: "done", verdict: "approve", risks });`;

test.each([
  ["work", "allow_once"],
  ["review", "reject_once"],
] as const)("to %s, an agent may read, and anything else is %s", async (role, rest) => {
  expect(await standIn(ASKS)[role](plainRequest().request)).toMatchObject({
    report: { risks: ["allow_once", rest, rest, rest, expect.stringContaining("Method not found")] },
  });
});

const NO_CREDENTIALS = { env: [], login_files: [] };

/** Refuses the call `gated` until it is signed in, which only the method `works` does. */
const demandsSignIn = (ids: string[], works: string, gated = "session/new") => `
  const authMethods = ${JSON.stringify(ids)}.map((id) => ({ id, name: id, ...(id === "tui" && { type: "terminal" }) }));
  post({ id: (await next()).id, result: { protocolVersion: 1, authMethods } });
  let id, isSignedIn;
  while (id === undefined) {
    const call = await next();
    if (call.method === "authenticate") {
      isSignedIn = call.params.methodId === "${works}";
      post({ id: call.id, ...(isSignedIn ? { result: {} } : { error: { code: -32603, message: "No browser" } }) });
    } else if (call.method === "${gated}" && !isSignedIn) post({ id: call.id, error: { code: -32000, message: "Authentication required" } });
    else if (call.method === "session/new") post({ id: call.id, result: { sessionId: "s" } });
    else id = call.id;
  }`;
const DONE = 'end({ outcome: "done" });';

test.each([
  ["the one that is named after its key", { env: ["MY_API_KEY"] }, ["chat", "other-key", "my-api-key"], "my-api-key"],
  ["one that takes a key", { env: ["MODEL_PASS"] }, ["chat", "api-key"], "api-key"],
  ["the only one that needs no terminal", {}, ["tui", "cached"], "cached"],
  ["the one that the config names", { env: ["MODEL_PASS"], auth_method: "cloud" }, ["api-key", "cloud"], "cloud"],
])("an agent that demands a sign-in gets %s", async (_name, config, ids, works) => {
  const agent = standIn(DONE, config, demandsSignIn(ids, works));
  expect(await agent.work(plainRequest().request)).toMatchObject({ stop: "answered" });
});

test("an agent may demand its sign-in as late as the prompt", async () => {
  const agent = standIn(DONE, {}, demandsSignIn(["cached"], "cached", "session/prompt"));
  expect(await agent.work(plainRequest().request)).toMatchObject({ stop: "answered" });
});

test.each([
  [{}, "Authentication required"],
  [{ auth_method: "chat" }, "could not sign in by chat. No browser"],
])("a sign-in that cannot be made with %o lists the methods, and is no attempt", async (config, reason) => {
  const agent = standIn(DONE, config, demandsSignIn(["chat", "api-key"], "api-key"));
  expect(await agent.work(plainRequest().request)).toMatchObject({
    stop: "unavailable",
    reason: expect.stringContaining(reason),
    hint: expect.stringMatching(/auth_method.*chat, api-key/),
  });
});

test("a sign-in that waits for a browser is given up after a minute", async () => {
  const { request } = plainRequest();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const received = new PassThrough({ encoding: "utf8" });
  const calls: string[] = [];
  function send(bytes: Uint8Array) {
    const { id, method } = JSON.parse(String(Buffer.from(bytes)));
    calls.push(method);
    if (method === "initialize") received.write(`${JSON.stringify({ jsonrpc: "2.0", id, result: {} })}\n`);
  }
  const session = runSession({ send, received }, "worker", request, { ...NO_CREDENTIALS, auth_method: "chat" });
  await vi.waitFor(() => expect(calls).toContain("authenticate"), 30_000);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await session).toMatchObject({ signingIn: "chat" });
});

const SPENDS = 'update({ sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount: 6, currency: "USD" } });';

test.each([
  [
    "starts a tool over budget",
    `${SPENDS} update({ sessionUpdate: "tool_call", toolCallId: "t", title: "Test" });`,
    { stop: "failed", reason: expect.stringContaining("budget"), usage: { cost_usd: 6 } },
  ],
  ["answers over budget", `${SPENDS} end({ outcome: "done" });`, { stop: "answered", usage: { cost_usd: 6 } }],
  [
    "counts only tokens",
    'end({ outcome: "done" }, { usage: { inputTokens: 1e6, cachedReadTokens: 1e6, outputTokens: 1e5 } });',
    { usage: { cost_usd: 3.5, input_tokens: 2e6 } },
  ],
  ["is cut short", 'end({ outcome: "done" }, { stopReason: "max_tokens" });', { stop: "failed" }],
  ["wants a login", 'post({ id, error: { code: -32000, message: "No" } });', { stop: "unavailable" }],
  ["crashes", "process.exit(3);", { stop: "failed", reason: expect.stringContaining("code 3") }],
  [
    "writes over 64 MB",
    'for (let mb = 0; mb < 80; mb++) console.log("x".repeat(2 ** 20)); end({ outcome: "done" });',
    { stop: "failed" },
  ],
])("an agent that %s", async (_name, turn, result) => {
  const prices = { input: 2, cached_input: 0.5, output: 10 };
  expect(await standIn(turn, { prices }).work(plainRequest().request)).toMatchObject(result);
});

test("any agent finds the workspace's settings gone, and they come back", async () => {
  const agent = standIn(`const risks = ["AGENTS.md", ".gemini", "src/GEMINI.md"].filter(require("fs").existsSync);
    end({ outcome: "done", verdict: "approve", risks });`);
  const files = { "AGENTS.md": "a", ".gemini/settings.json": "{}", "src/GEMINI.md": "b" };
  const [worker, reviewer] = [plainRequest(files).request, plainRequest(files).request];
  expect(await agent.work(worker)).toMatchObject({ report: { risks: ["AGENTS.md", "src/GEMINI.md"] } });
  expect(await agent.review(reviewer)).toMatchObject({ report: { risks: [] } });
  expect([worker, reviewer].map(({ workspace }) => git(workspace, "status", "--porcelain"))).toEqual(["", ""]);
});

test("silence ends a session, except while a tool runs", async () => {
  const { request } = plainRequest();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const received = new PassThrough({ encoding: "utf8" });
  const ended = vi.fn();
  let sent = "";
  const send = (bytes: Uint8Array) => (sent += Buffer.from(bytes));
  void runSession({ send, received }, "worker", request, NO_CREDENTIALS).then(ended);
  async function tellAndWait(sessionUpdate: string, status: string) {
    const params = { sessionId: "s", update: { sessionUpdate, toolCallId: "t", title: "Test", status } };
    received.write(`${JSON.stringify({ jsonrpc: "2.0", method: "session/update", params })}\n`);
    // The answer to a later request shows that the update has been read.
    received.write(`${JSON.stringify({ jsonrpc: "2.0", id: status, method: "ping" })}\n`);
    await vi.waitFor(() => expect(sent).toContain(`"id":"${status}"`));
    await vi.advanceTimersByTimeAsync(SILENCE_MINUTES * 60_000 + 1);
  }
  await tellAndWait("tool_call", "pending");
  expect(ended).not.toHaveBeenCalled();
  await tellAndWait("tool_call_update", "completed");
  expect(ended).toHaveBeenCalledWith(expect.objectContaining({ cutOff: "silence" }));
});
