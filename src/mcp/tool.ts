import { z } from "zod";
import type { OperationName, ResultOf } from "../operations/index.ts";

/** How one operation looks to an agent. Its permission and the rules of its input stay the operation's. */
export interface ToolSpec<Name extends OperationName = OperationName> {
  operation: Name;
  /** Left out, the operation's words joined by `_`. */
  name?: string;
  description: string;
  /** The operation's inputs that an agent may give, each with its description. */
  fields: Record<string, string>;
  /** Those of `fields` that only a person may leave out. */
  required?: string[];
  /** Inputs that only `present` reads. */
  view?: z.ZodRawShape;
  /** Inputs that the agent has no say in. `isLocal`: it shares this machine's disk. */
  fixed?(isLocal: boolean): Record<string, unknown>;
  /** The part of the result that an agent needs, where that is not all of it. */
  present?(result: ResultOf<Name>, input: Record<string, unknown>): unknown;
  /** The part that only Hearsay and the maintainers wrote, which stands outside the untrusted data. */
  trusted?(result: ResultOf<Name>): object;
}

export function tool<Name extends OperationName>(spec: ToolSpec<Name>): ToolSpec {
  return spec as unknown as ToolSpec;
}

export const Offset = z.int().min(0).default(0);

/** `size` items or characters from the caller's `offset`, and where the rest starts. */
export function pageOf<Items extends string | unknown[]>(
  all: Items,
  offset: unknown,
  size: number,
): { page: Items; next_offset: number | null } {
  const end = Number(offset) + size;
  return { page: all.slice(Number(offset), end) as Items, next_offset: end < all.length ? end : null };
}
