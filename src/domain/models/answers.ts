import { z } from "zod";
import { extractTrailingJson } from "../../adapters/agents/answers.ts";
import { parseJson } from "../../core/parse/json.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../../core/parse/schema-issues.ts";
import { oneLine } from "../../core/text.ts";

/** What the model is told to write. Objects are closed, as providers' strict modes demand. */
export function answerShape(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...shape } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
    },
  });
  return shape;
}

export function readModelAnswer<Answer>(
  schema: z.ZodType<Answer>,
  text: string,
): { answer: Answer } | { fault: string } {
  const data = parseJson(text) ?? parseJson(extractTrailingJson(text));
  if (data === undefined) return { fault: "The answer is not JSON, or was cut short by max_output_tokens." };
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return { answer: parsed.data };
  return { fault: `The answer cannot be read: ${oneLine(summarizeIssues(parsed.error), 300)}` };
}
