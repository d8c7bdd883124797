import { normalize } from "node:path";
import { ReadableStream } from "node:stream/web";
import type {
  ClientContext,
  RequestError,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
} from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import type { Conversation } from "../../../core/ports/program.ts";
import { guideFolders } from "../../../system/package-files.ts";
import { isInside } from "../../../system/paths.ts";
import type { Role } from "../roles.ts";
import { AUTH_REQUIRED, chooseAuthMethod, listAuthMethods, type SignIn } from "./sign-in.ts";

export const INITIALIZE = { protocolVersion: 1, clientCapabilities: {} };
const READING_TOOLS = ["read", "search", "think"];
/** For both directions together, because the SDK answers every line that is not JSON with an error. */
const MAX_SESSION_BYTES = 64 * 1024 * 1024;
/** OpenCode retries a model that it cannot reach, and says nothing meanwhile. */
export const SILENCE_MINUTES = 10;
/** A sign-in that takes longer is waiting for a person at a browser. */
const SIGN_IN_MS = 60_000;

// The SDK validates the agent's requests and notifications, but not its replies.
const NewSession = z.object({ sessionId: z.string() });
const OpenCode = z.object({ agentInfo: z.object({ name: z.literal("OpenCode") }) });

/** The kind of each tool call that has not ended, by its id. */
type RunningTools = Map<string, string>;

export interface Transcript {
  /** What the agent said after its last tool call. */
  message: string;
  /** Undefined while it is 0, which is what programs report for a model whose price they do not know. */
  costUsd?: number;
  usedTools?: boolean;
  /** OpenCode's count of tokens covers only its last request to the model. */
  countsLastRequest?: boolean;
  /** The ids of the ways to sign in that the agent offers. */
  authMethods?: string[];
  /** The method with which a sign-in was begun and not completed. */
  signingIn?: string;
  /** Why Hearsay ended the session, if it did. */
  cutOff?: "budget" | "silence";
  /** The reply to the prompt, or to an earlier call that failed. Undefined if the program ended without one. */
  reply?: { result?: unknown; error?: RequestError };
}

/** Runs one session with one prompt, in version 1 of the Agent Client Protocol. */
export async function runSession(
  { send, received }: Conversation,
  role: Role,
  request: AgentRequest,
  signIn: SignIn,
): Promise<Transcript> {
  const { client, ndJsonStream, RequestError } = await import("@agentclientprotocol/sdk");
  const transcript: Transcript = { message: "" };
  const running: RunningTools = new Map();
  let silence: NodeJS.Timeout | undefined;
  let size = 0;

  function stop(cutOff: Transcript["cutOff"]): void {
    transcript.cutOff = cutOff;
    connection.close();
  }
  // A running tool may be silent for long. With none running, an agent over its budget may still give its answer.
  function checkLimits(): void {
    if (connection.signal.aborted) return;
    clearTimeout(silence);
    if (running.size === 0) silence = setTimeout(stop, SILENCE_MINUTES * 60_000, "silence");
    else if ((transcript.costUsd ?? 0) > request.budgetUsd) stop("budget");
  }
  async function authenticate(methodId: string): Promise<void> {
    transcript.signingIn = methodId;
    const deadline = setTimeout(() => connection.close(), SIGN_IN_MS);
    await connection.agent.request("authenticate", { methodId }).finally(() => clearTimeout(deadline));
    transcript.signingIn = undefined;
  }
  // Most agents find their credentials by themselves, so a method is only guessed for one that asks.
  async function signInAndPrompt(): Promise<unknown> {
    const greeting = await connection.agent.request("initialize", INITIALIZE);
    transcript.countsLastRequest = OpenCode.safeParse(greeting).success;
    transcript.authMethods = listAuthMethods(greeting).map(({ id }) => id);
    if (signIn.auth_method) await authenticate(signIn.auth_method);
    try {
      return await sendPrompt(connection.agent, request);
    } catch (error) {
      const isAsked = error instanceof RequestError && error.code === AUTH_REQUIRED;
      const method = isAsked && !signIn.auth_method && !transcript.usedTools && chooseAuthMethod(greeting, signIn);
      if (!method) throw error;
      await authenticate(method);
      transcript.message = "";
      return sendPrompt(connection.agent, request);
    }
  }
  function count(bytes: Uint8Array): Uint8Array {
    size += bytes.length;
    if (size > MAX_SESSION_BYTES) throw new Error("The agent wrote too much.");
    return bytes;
  }
  async function* read(): AsyncIterable<Uint8Array> {
    for await (const chunk of received) {
      checkLimits();
      yield count(Buffer.from(chunk));
    }
  }

  // The dashboard's type check reads this file with the DOM's types, whose streams differ from Node's.
  const input = ReadableStream.from(read()) as globalThis.ReadableStream<Uint8Array>;
  const output = new WritableStream<Uint8Array>({ write: (bytes) => send(count(bytes)) });
  const connection = client({ name: "hearsay" })
    .onRequest("session/request_permission", ({ params }) => ({ outcome: decidePermission(role, params, running) }))
    .onNotification("session/update", ({ params }) => {
      recordUpdate(params.update, transcript, running);
      checkLimits();
    })
    .connect(ndJsonStream(output, input, { maxMessageBytes: MAX_SESSION_BYTES }));
  try {
    checkLimits();
    transcript.reply = { result: await signInAndPrompt() };
  } catch (error) {
    if (error instanceof RequestError) transcript.reply = { error };
    else if (!connection.signal.aborted) throw error;
  } finally {
    connection.close();
    clearTimeout(silence);
  }
  return transcript;
}

async function sendPrompt(agent: ClientContext, request: AgentRequest): Promise<unknown> {
  const opened = await agent.request("session/new", { cwd: request.workspace, mcpServers: [] });
  const session = NewSession.safeParse(opened).data;
  return session && agent.request("session/prompt", { ...session, prompt: [{ type: "text", text: request.prompt }] });
}

function recordUpdate(update: SessionUpdate, transcript: Transcript, running: RunningTools): void {
  if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
    transcript.message += update.content.text;
  if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD" && update.cost.amount > 0)
    transcript.costUsd = update.cost.amount;
  if (update.sessionUpdate === "tool_call") {
    transcript.message = "";
    transcript.usedTools = true;
    running.set(update.toolCallId, update.kind ?? "");
  }
  const isTool = update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update";
  if (isTool && (update.status === "completed" || update.status === "failed")) running.delete(update.toolCallId);
}

function isReadOnly({ toolCall }: RequestPermissionRequest, running: RunningTools): boolean {
  const { toolCallId, kind, locations } = toolCall;
  if (READING_TOOLS.includes(kind ?? "")) return true;
  // Before a read outside the workspace, OpenCode asks for the folder under the kind "other".
  const isPartOfRead = kind === "other" && READING_TOOLS.includes(running.get(toolCallId) ?? "");
  const isGuide = (path: string): boolean => guideFolders().some((folder) => isInside(folder, normalize(path)));
  return isPartOfRead && !!locations?.length && locations.every(({ path }) => isGuide(path));
}

/**
 * A worker may do anything, and the other roles may only read. An agent that writes without asking is held back only by
 * the sandbox.
 */
function decidePermission(
  role: Role,
  asked: RequestPermissionRequest,
  running: RunningTools,
): RequestPermissionOutcome {
  const wanted = role === "worker" || isReadOnly(asked, running) ? "allow" : "reject";
  const offered = (kind: string): string | undefined => asked.options.find((option) => option.kind === kind)?.optionId;
  const optionId = offered(`${wanted}_once`) ?? offered(`${wanted}_always`);
  return optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId };
}
