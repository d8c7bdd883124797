import { documentOf, type Evidence } from "../scene.ts";
import { type Check, failsUnless } from "./check.ts";

export async function checkSchema(evidence: Evidence, schema: Record<string, unknown>): Promise<Check> {
  const document = documentOf(evidence);
  if (document === undefined) return failsUnless(false, "JSON", evidence.text);
  const { Validator } = await import("@cfworker/json-schema");
  const draft = /draft-0([47])/.exec(String(schema.$schema))?.[1] as "4" | "7" | undefined;
  const { valid, errors } = new Validator(structuredClone(schema), draft ?? "2020-12").validate(document);
  if (valid) return { verdict: "pass" };
  // The last error is the innermost.
  const fault = errors.findLast(({ keyword }) => keyword !== "false") ?? errors[0];
  return { verdict: "fail", reason: `the schema does not hold at ${fault?.instanceLocation}: ${fault?.error}` };
}
