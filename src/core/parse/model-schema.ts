import { z } from "zod";

/** Unicode classes and escapes, lookaround, named groups and backreferences. OpenAI answers 400 to such a pattern. */
const NOT_PORTABLE = /\\[pPu]\{|\(\?[=!<]|\\[1-9k]/;

type Options = Pick<NonNullable<Parameters<typeof z.toJSONSchema>[1]>, "io" | "unrepresentable" | "override">;

/**
 * The JSON Schema to show a model, for an answer or a tool. Patterns that providers refuse are left out, and still
 * apply when what the model wrote is parsed.
 */
export function schemaForModel(schema: z.ZodType, options: Options = {}): Record<string, unknown> {
  const { $schema: _, ...shape } = z.toJSONSchema(schema, {
    ...options,
    override(context) {
      const { jsonSchema } = context;
      if (!isPortable(jsonSchema)) delete jsonSchema.pattern;
      // A string with several patterns has them in `allOf`.
      const others = jsonSchema.allOf?.filter(isPortable);
      if (others?.length) jsonSchema.allOf = others;
      else delete jsonSchema.allOf;
      options.override?.(context);
    },
  });
  return shape;
}

function isPortable({ pattern = "" }: { pattern?: string }): boolean {
  return !NOT_PORTABLE.test(pattern);
}
