import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { forbidden, notFound } from "../core/errors.ts";
import { schemaForModel } from "../core/parse/model-schema.ts";
import { mayReach } from "../core/records/signal.ts";
import { type Actor, clearanceOf, permits } from "../core/roles.ts";
import { listOf } from "../core/text.ts";
import { type RemoteOperation, remoteOperations } from "../operations/index.ts";
import type { ToolSpec } from "./tool.ts";
import { TOOLS } from "./tools/index.ts";

/** An operation's `limit` may be left out for everything; an agent's context has no room for that. */
const Limit = z.int().min(1).max(100).default(20);

const OFFERED = new Map(remoteOperations().map((operation) => [operation.name, operation]));

export function toolOperation({ operation }: ToolSpec): RemoteOperation {
  const offered = OFFERED.get(operation);
  if (!offered) throw new TypeError(`${operation} is local, so it cannot be a tool.`);
  return offered;
}

function toolName({ name, operation }: ToolSpec): string {
  return name ?? operation.replaceAll(" ", "_");
}

export function listTools(actor: Actor): ToolSpec[] {
  return TOOLS.filter((spec) => {
    const { permission, clearance } = toolOperation(spec);
    return permits(actor, permission) && mayReach(clearance, clearanceOf(actor));
  });
}

export function findTool(actor: Actor, name: string): ToolSpec {
  const own = listTools(actor);
  const spec = own.find((each) => toolName(each) === name);
  if (spec) return spec;
  const hint = `Your tools are: ${own.map(toolName).join(", ") || "none"}.`;
  if (TOOLS.some((each) => toolName(each) === name))
    throw forbidden("forbidden", `${name} is not a tool of the role ${listOf([...actor.roles], "or")}.`, hint);
  throw notFound("unknown_tool", `There is no tool ${name.slice(0, 100)}.`, hint);
}

export function toolInput(spec: ToolSpec): z.ZodObject {
  const { fields, required = [], view } = spec;
  const { shape } = toolOperation(spec).input;
  const offered = Object.entries(fields).map(([name, description]) => {
    const schema: z.ZodType = name === "limit" ? Limit : shape[name];
    return [name, (required.includes(name) ? schema.nonoptional() : schema).describe(description)];
  });
  return z.strictObject({ ...Object.fromEntries(offered), ...view });
}

export function describeTool(spec: ToolSpec): Tool {
  const inputSchema = schemaForModel(toolInput(spec), { io: "input" });
  const readOnlyHint = toolOperation(spec).reads;
  return {
    name: toolName(spec),
    description: spec.description,
    inputSchema: inputSchema as Tool["inputSchema"],
    annotations: { readOnlyHint, ...(!readOnlyHint && { destructiveHint: false }) },
  };
}
