import type { CallToolResult, RequestId } from "@modelcontextprotocol/sdk/types.js";
import { forbidden, notFound } from "../core/errors.ts";
import { parseInput } from "../core/parse/schema-issues.ts";
import type { Actor } from "../core/roles.ts";
import { listOf } from "../core/text.ts";
import { type InputOf, type OperationName, perform, type Session } from "../operations/index.ts";
import type { SessionOptions } from "../operations/session.ts";
import { findSandbox, requireSandbox } from "../system/sandbox/index.ts";
import { listTools, toolInput, toolName, toolOperation } from "./catalogue.ts";
import { toolResult } from "./result.ts";
import type { ToolSpec } from "./tool.ts";
import { TOOLS } from "./tools/index.ts";

export type CallOptions = Pick<SessionOptions, "signal" | "progress"> & { reads: boolean };

/** The agent at the other end of a transport. */
export interface Caller {
  actor: Actor;
  /** It shares this machine's disk. */
  isLocal: boolean;
  /** A session as `actor`, for one call. */
  open(options: CallOptions): Promise<Session>;
  /** A call has ended that will get no answer. */
  cancelled?(request: RequestId): void;
}

function findTool(actor: Actor, name: string): ToolSpec {
  const own = listTools(actor);
  const spec = own.find((each) => toolName(each) === name);
  if (spec) return spec;
  const hint = `Your tools are: ${own.map(toolName).join(", ") || "none"}.`;
  if (TOOLS.some((each) => toolName(each) === name))
    throw forbidden("forbidden", `${name} is not a tool of the role ${listOf([...actor.roles], "or")}.`, hint);
  throw notFound("unknown_tool", `There is no tool ${name.slice(0, 100)}.`, hint);
}

export async function callTool(
  caller: Caller,
  name: string,
  given: unknown,
  options: Omit<CallOptions, "reads">,
): Promise<CallToolResult> {
  const spec = findTool(caller.actor, name);
  const parsed = parseInput(toolInput(spec), given);
  const fields = Object.fromEntries(Object.entries(parsed).filter(([field]) => field in spec.fields));
  const input = { ...fields, ...spec.fixed?.(caller.isLocal) } as InputOf<OperationName>;

  const session = await caller.open({ ...options, reads: toolOperation(spec).reads });
  try {
    if (spec.runsCode) requireSandbox(await findSandbox(await session.settings()));
    const result = await perform(session, spec.operation, input);
    return toolResult(spec.present?.(result, parsed) ?? result, spec.trusted?.(result));
  } finally {
    await session.close();
  }
}
