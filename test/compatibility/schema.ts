import { z } from "zod";

export type Schema = z.core.JSONSchema.BaseSchema;

export function inputSchema(input: z.ZodType): Schema {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return schema;
}

/** A schema as the plain alternatives that it allows. */
export function alternatives(schema: Schema): Schema[] {
  const { anyOf, oneOf, ...rest } = schema;
  if (schema.not) return [];
  const union = anyOf ?? oneOf;
  if (union) return union.flatMap((each) => alternatives({ ...rest, ...each }));
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

export function propertiesOf({ properties = {} }: Schema): Record<string, Schema> {
  return properties as Record<string, Schema>;
}

export function valuesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : schema.enum;
}

export function asSchema(value: unknown): Schema {
  return typeof value === "object" && value !== null ? (value as Schema) : {};
}
