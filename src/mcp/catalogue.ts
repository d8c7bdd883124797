import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { type Actor, permits } from "../core/roles.ts";
import { OPERATIONS } from "../operations/index.ts";
import type { ToolSpec } from "./tool.ts";
import { TOOLS } from "./tools/index.ts";

/** An operation's `limit` may be left out for everything; an agent's context has no room for that. */
const Limit = z.int().min(1).max(100).default(20);

export function nameOf({ name, operation }: ToolSpec): string {
  return name ?? operation.replaceAll(" ", "_");
}

export function toolsOf(actor: Actor): ToolSpec[] {
  return TOOLS.filter(({ operation }) => permits(actor, OPERATIONS[operation].permission));
}

export function inputOf({ operation, fields, required = [], view }: ToolSpec): z.ZodObject {
  const { shape } = OPERATIONS[operation].input as z.ZodObject;
  const offered = Object.entries(fields).map(([name, description]) => {
    const schema: z.ZodType = name === "limit" ? Limit : shape[name];
    return [name, (required.includes(name) ? schema.nonoptional() : schema).describe(description)];
  });
  return z.strictObject({ ...Object.fromEntries(offered), ...view });
}

export function describeTool(spec: ToolSpec): Tool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(inputOf(spec), { io: "input" });
  const readOnlyHint = READS(spec.operation);
  return {
    name: nameOf(spec),
    description: spec.description,
    inputSchema: inputSchema as Tool["inputSchema"],
    annotations: { readOnlyHint, ...(!readOnlyHint && { destructiveHint: false }) },
  };
}
