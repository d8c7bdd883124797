import { isDeepStrictEqual } from "node:util";
import type { Assertion } from "../../../../core/cases/expectation.ts";
import { valueAt } from "../../../../core/cases/json-path.ts";
import { checkScreenshot, describeScreenshot } from "../../browser/screenshot.ts";
import { type Evidence, evidenceAsJson, type RunningCase, toText } from "../running-case.ts";
import { baselinePath, checkGolden } from "./golden.ts";
import { type AssertionResult, failsUnless, normalizeText } from "./result.ts";

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** Returns one result for each part of the assertion, such as `status` and `contains`. */
export async function checkAssertion(
  running: RunningCase,
  assertion: Assertion,
  whole: Evidence,
): Promise<AssertionResult[]> {
  const { exit_code, status, json_path, equals, tolerance, contains = [], matches, schema, golden } = assertion;
  const checks: AssertionResult[] = [];
  if (exit_code !== undefined) checks.push(checkCode("exit code", exit_code, whole.exitCode));
  if (status !== undefined) checks.push(checkCode("status", status, whole.status));

  const evidence = json_path ? selectJsonPath(whole, json_path) : { ...whole, text: normalizeText(whole.text) };
  if (!evidence) return [...checks, failsUnless(false, `JSON with a value at ${json_path}`, normalizeText(whole.text))];
  const { text } = evidence;
  if (equals !== undefined) checks.push(checkEquals(evidence, equals, tolerance));
  for (const part of contains)
    checks.push(failsUnless(text.includes(normalizeText(part) || part), `text with ${part}`, text));
  if (matches) checks.push(failsUnless(new RegExp(matches).test(text), `a match for /${matches}/`, text));
  if (schema) checks.push(await checkSchema(evidence, schema));
  if (golden) checks.push(checkGolden(running, evidence, golden));
  if (assertion.screenshot) checks.push(await checkScreenshot(running, whole, assertion.screenshot));
  return checks;
}

export function describeAssertion(assertion: Assertion): string {
  const { exit_code, status, json_path, equals, tolerance, contains = [], matches, schema, golden } = assertion;
  const ofValue = [
    equals !== undefined && `equals ${describeEquals(equals, tolerance)}`,
    ...contains.map((part) => `contains ${part}`),
    matches && `matches /${matches}/`,
    schema && "fits the schema",
    golden && `equals ${baselinePath(golden)}`,
    assertion.screenshot && describeScreenshot(assertion.screenshot),
  ].filter(Boolean);
  return [
    exit_code !== undefined && `exit code ${exit_code}`,
    status !== undefined && `status ${status}`,
    json_path ? `${json_path} ${ofValue.join(" and ") || "exists"}` : ofValue.join(" and "),
  ]
    .filter(Boolean)
    .join(" and ");
}

export function listBaselines({ golden, screenshot }: Assertion): string[] {
  return [golden, screenshot?.baseline].flatMap((name) => (name ? [baselinePath(name)] : []));
}

function checkCode(name: string, expected: number, found: number | undefined): AssertionResult {
  if (found === undefined) return { verdict: "unobserved", reason: `this kind of trigger has no ${name}` };
  return failsUnless(found === expected, `${name} ${expected}`, String(found));
}

function selectJsonPath(evidence: Evidence, path: string): Evidence | undefined {
  const json = valueAt(evidenceAsJson(evidence), path);
  return json === undefined ? undefined : { json, text: normalizeText(toText(json)) };
}

function checkEquals(evidence: Evidence, expected: unknown, tolerance = 0): AssertionResult {
  return failsUnless(isEqual(evidence, expected, tolerance), describeEquals(expected, tolerance), evidence.text);
}

function describeEquals(expected: unknown, tolerance = 0): string {
  return `${toText(expected).trim() || "nothing"}${tolerance > 0 ? ` ± ${tolerance}` : ""}`;
}

function isEqual(evidence: Evidence, expected: unknown, tolerance: number): boolean {
  const { text } = evidence;
  if (typeof expected === "string") return text === normalizeText(expected);
  if (typeof expected === "boolean") return text.toLowerCase() === String(expected);
  if (typeof expected !== "number") return isDeepStrictEqual(evidenceAsJson(evidence), expected);
  // This allows for floating-point error. Without it, 1.1 would be further than 0.1 from 1.
  const rounding = tolerance > 0 ? Number.EPSILON * (Math.abs(expected) + tolerance) : 0;
  return NUMBER.test(text) && Math.abs(Number(text) - expected) <= tolerance + rounding;
}

async function checkSchema(evidence: Evidence, schema: Record<string, unknown>): Promise<AssertionResult> {
  const document = evidenceAsJson(evidence);
  if (document === undefined) return failsUnless(false, "JSON", evidence.text);
  const { Validator } = await import("@cfworker/json-schema");
  const draft = /draft-0([47])/.exec(String(schema.$schema))?.[1] as "4" | "7" | undefined;
  const { valid, errors } = new Validator(structuredClone(schema), draft ?? "2020-12").validate(document);
  if (valid) return { verdict: "pass" };
  // The last error is the innermost.
  const fault = errors.findLast(({ keyword }) => keyword !== "false") ?? errors[0];
  return { verdict: "fail", reason: `the schema does not hold at ${fault?.instanceLocation}: ${fault?.error}` };
}
