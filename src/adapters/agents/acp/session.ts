import { normalize } from "node:path";
import { z } from "zod";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import type { Conversation } from "../../../core/ports/program.ts";
import { guideFolders } from "../../../system/package-files.ts";
import { isInside } from "../../../system/paths.ts";
import type { Role } from "../roles.ts";
import { connect, type Interruption, type Reply } from "./rpc.ts";

const READING = ["read", "search", "think"];
/** OpenCode retries a model that it cannot reach, and says nothing meanwhile. */
export const SILENCE_MINUTES = 10;

const Update = z.object({
  update: z.discriminatedUnion("sessionUpdate", [
    z.object({ sessionUpdate: z.literal("agent_message_chunk"), content: z.object({ text: z.string() }) }),
    z.object({
      sessionUpdate: z.enum(["tool_call", "tool_call_update"]),
      toolCallId: z.string(),
      kind: z.string().nullish(),
      status: z.string().nullish(),
    }),
    z.object({
      sessionUpdate: z.literal("usage_update"),
      cost: z.object({ amount: z.number().positive(), currency: z.literal("USD") }),
    }),
  ]),
});

const Opened = z.object({ result: z.object({ sessionId: z.string() }) });
const OpenCode = z.object({ agentInfo: z.object({ name: z.literal("OpenCode") }) });

const PermissionRequest = z.object({
  toolCall: z.object({
    toolCallId: z.string().nullish(),
    kind: z.string().nullish(),
    locations: z.array(z.object({ path: z.string() })).catch([]),
  }),
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});

/** The kind of each tool call that has not ended, by its id. */
type Running = Map<string, string>;

export interface Transcript {
  /** What the agent said after its last tool call. */
  message: string;
  /** Undefined while it is 0, which is what programs report for a model whose price they do not know. */
  costUsd?: number;
  usedTools?: boolean;
  /** OpenCode's count of tokens covers only its last request to the model. */
  countsLastRequest?: boolean;
  /** Why Hearsay ended the session, if it did. */
  cutOff?: "budget" | "silence";
  /** The last reply: the prompt's, unless an earlier call was refused. */
  reply?: Reply;
}

/** One session with one prompt, in version 1 of the Agent Client Protocol. */
export async function holdSession(conversation: Conversation, role: Role, request: AgentRequest): Promise<Transcript> {
  const transcript: Transcript = { message: "" };
  const running: Running = new Map();
  // An agent that only has its answer left to give may finish: that is paid for already.
  const isOverspending = (): boolean => running.size > 0 && (transcript.costUsd ?? 0) > request.budgetUsd;
  const call = connect(conversation, {
    asked: (method, params) =>
      method === "session/request_permission" ? { outcome: decide(role, params, running) } : undefined,
    told: (method, params) => void (method === "session/update" && note(params, transcript, running)),
    patienceMs() {
      if (isOverspending()) return 0;
      return running.size > 0 ? undefined : SILENCE_MINUTES * 60_000;
    },
  });
  const endedBy = (reply: Reply | Interruption): Transcript => {
    if (reply === "ended") return transcript;
    if (reply === "impatient") return { ...transcript, cutOff: isOverspending() ? "budget" : "silence" };
    return { ...transcript, reply };
  };

  const greeting = await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  if (typeof greeting === "string" || greeting.error) return endedBy(greeting);
  transcript.countsLastRequest = OpenCode.safeParse(greeting.result).success;
  const opened = await call("session/new", { cwd: request.workspace, mcpServers: [] });
  const session = Opened.safeParse(opened).data?.result;
  if (!session) return endedBy(opened);
  return endedBy(await call("session/prompt", { ...session, prompt: [{ type: "text", text: request.prompt }] }));
}

function note(params: unknown, transcript: Transcript, running: Running): void {
  const update = Update.safeParse(params).data?.update;
  if (!update) return;
  if (update.sessionUpdate === "agent_message_chunk") transcript.message += update.content.text;
  else if (update.sessionUpdate === "usage_update") transcript.costUsd = update.cost.amount;
  else {
    if (update.sessionUpdate === "tool_call") {
      transcript.message = "";
      transcript.usedTools = true;
      running.set(update.toolCallId, update.kind ?? "");
    }
    if (update.status === "completed" || update.status === "failed") running.delete(update.toolCallId);
  }
}

function onlyReads({ toolCall }: z.infer<typeof PermissionRequest>, running: Running): boolean {
  const { toolCallId, kind, locations } = toolCall;
  if (READING.includes(kind ?? "")) return true;
  // Before a read outside the workspace, OpenCode asks for the folder under the kind "other".
  const isPartOfRead = kind === "other" && READING.includes(running.get(toolCallId ?? "") ?? "");
  const isGuide = (path: string): boolean => guideFolders().some((folder) => isInside(folder, normalize(path)));
  return isPartOfRead && locations.length > 0 && locations.every(({ path }) => isGuide(path));
}

function decide(role: Role, params: unknown, running: Running): object {
  const asked = PermissionRequest.safeParse(params).data;
  const wanted = role === "worker" || (asked && onlyReads(asked, running)) ? "allow" : "reject";
  const offered = (kind: string): string | undefined => asked?.options.find((option) => option.kind === kind)?.optionId;
  const optionId = offered(`${wanted}_once`) ?? offered(`${wanted}_always`);
  return optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId };
}
