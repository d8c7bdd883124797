import { z } from "zod";
import type { Visibility } from "../core/records/signal.ts";
import type { Actor, Permission } from "../core/roles.ts";
import type { Project } from "../domain/project.ts";
import type { Session } from "./session.ts";

/** One thing that a caller can ask for, through any face. Its result is the JSON that callers rely on. */
export interface Operation<Input extends z.ZodType = z.ZodType, Result = unknown> {
  permission: Permission;
  input: Input;
  run(input: z.output<Input>, session: Session, actor: Actor): Promise<Result>;
}

/** On what terms a caller over HTTP or MCP may have an operation. */
export interface RemoteRule {
  /** It changes nothing, so it is safe to repeat. */
  reads: boolean;
  /** Fields that only the command line may give. */
  without?: readonly string[];
  /**
   * The least clearance that a caller needs. Left out, an act takes private unless its input names the records that it
   * touches, as clearance.ts lists them.
   */
  clearance?: Visibility;
}

/** An operation that needs no store. */
export function operation<Input extends z.ZodType, Result>(
  definition: Operation<Input, Result>,
): Operation<Input, Result> {
  return definition;
}

/** An operation on an initialised project. */
export function projectOperation<Input extends z.ZodType, Result>(definition: {
  permission: Permission;
  input: Input;
  run(input: z.output<Input>, project: Project, actor: Actor): Promise<Result>;
}): Operation<Input, Result> {
  return { ...definition, run: async (input, session, actor) => definition.run(input, await session.project(), actor) };
}

export const Text = z.string().trim().min(1, "expected some text").max(20_000);
export const Texts = z.array(Text).max(200).default([]);
/** A count that may arrive as text, from a flag or a query string. */
export const Count = z.coerce.number("expected a whole number").int().min(1, "expected 1 or more");
export const StateTag = z
  .string()
  .max(100)
  .regex(/^[^@]+@\d+$/, "expected a problem's state_tag, such as c-4k9x@3");
export const Offset = z.coerce.number("expected a whole number").int().min(0, "expected 0 or more").default(0);
export const Flag = z.boolean().default(false);
