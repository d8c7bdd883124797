import { z } from "zod";

const SHORT_FORMS = new WeakMap<object, z.ZodType>();

/** A value that may also be written as `short`, which `expand` spells out. A union would only say "Invalid input". */
export function shorthand<Schema extends z.ZodType>(
  short: z.ZodType,
  expand: (value: unknown) => unknown,
  schema: Schema,
): ReturnType<typeof z.preprocess<unknown, Schema>> {
  const either = z.preprocess(expand, schema);
  // `.refine()` makes a new pipe with the same input schema, so the short form is registered on that schema.
  SHORT_FORMS.set(either.in, short);
  return either;
}

/** What a file may hold to be read by `schema`, short forms included. */
export function fileSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    // The latest draft that editors agree on.
    target: "draft-7",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      // A key that must be left out.
      if (zodSchema instanceof z.ZodUndefined) jsonSchema.not = {};
      const short = zodSchema instanceof z.ZodPipe && SHORT_FORMS.get(zodSchema.in);
      if (!short) return;
      const { $schema, ...shortForm } = fileSchema(short);
      const longForm = { ...jsonSchema };
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.anyOf = [longForm, shortForm];
    },
  });
}
