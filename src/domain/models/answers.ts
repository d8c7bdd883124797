import type { z } from "zod";
import { extractTrailingJson } from "../../adapters/agents/answers.ts";
import { parseJson } from "../../core/parse/json.ts";
import { schemaForModel } from "../../core/parse/model-schema.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../../core/parse/schema-issues.ts";
import { oneLine } from "../../core/text.ts";

/** What the model is told to write. Objects are closed, as providers' strict modes demand. */
export function answerShape(schema: z.ZodType): Record<string, unknown> {
  return schemaForModel(schema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
    },
  });
}

export function readModelAnswer<Answer>(
  schema: z.ZodType<Answer>,
  text: string,
): { answer: Answer } | { fault: string } {
  const data = parseJson(text) ?? parseJson(extractTrailingJson(text));
  if (data === undefined) return { fault: "The answer is not JSON." };
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return { answer: parsed.data };
  return { fault: `The answer cannot be read: ${oneLine(summarizeIssues(parsed.error), 300)}` };
}
