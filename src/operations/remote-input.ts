import { z } from "zod";
import { invalid } from "../core/errors.ts";
import { listOf } from "../core/text.ts";
import type { Operation, RemoteRule } from "./operation.ts";

/** The fields that a remote caller may give. Rules between fields stay with the operation's own schema. */
export function remoteInput({ input }: Operation, { without = [] }: RemoteRule): z.ZodObject {
  if (!(input instanceof z.ZodObject)) throw new TypeError("A remote operation's input has to be an object schema.");
  return z.strictObject(Object.fromEntries(Object.entries(input.shape).filter(([field]) => !without.includes(field))));
}

export function refuseOtherFields(name: string, operation: Operation, rule: RemoteRule, input: unknown): void {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return;
  const known = operation.input instanceof z.ZodObject ? Object.keys(operation.input.shape) : [];
  const fields = known.filter((field) => !rule.without?.includes(field));
  const [other] = Object.entries(input).find(([field, value]) => value !== undefined && !fields.includes(field)) ?? [];
  if (other === undefined) return;
  throw invalid(
    "invalid_input",
    `${other.slice(0, 100)}: ${known.includes(other) ? "only the command line may give this field" : "unknown field"}`,
    `${name} takes ${listOf(fields) || "no fields"}.`,
  );
}
