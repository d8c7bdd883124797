import type { HonoRequest } from "hono";
import type { z } from "zod";
import { BadInput, invalid, messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { HttpError } from "./errors.ts";

export type Input = Record<string, unknown>;
export type Schema = z.core.JSONSchema.JSONSchema;

const DEEPEST = 32;

/** Level by level, because recursion is what deep input would break. */
function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth <= DEEPEST && level.length > 0; depth++)
    level = level.flatMap((each) => (each !== null && typeof each === "object" ? Object.values(each) : []));
  return level.length > 0;
}

function parseJson(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const reason = oneLine(messageOf(error), 120);
    throw invalid("invalid_json", `body: not JSON in UTF-8. ${reason}`, "Send one JSON object.");
  }
}

/** No body at all is an empty input. */
export async function inputFromBody(request: HonoRequest): Promise<Input> {
  const [stray] = Object.keys(request.query());
  if (stray !== undefined)
    throw invalid("invalid_input", `${oneLine(stray, 40)}: a POST takes no query string.`, "Put it in the JSON body.");
  const bytes = await request.arrayBuffer();
  if (bytes.byteLength === 0) return {};
  if (!/^application\/json\s*(;|$)/i.test(request.header("Content-Type") ?? ""))
    throw new HttpError(
      415,
      "not_json",
      "Content-Type: expected application/json.",
      "Send the input as a JSON object.",
    );
  const value = parseJson(bytes);
  if (value === null || typeof value !== "object" || Array.isArray(value))
    throw new BadInput("body: expected a JSON object.");
  if (isTooDeep(value)) throw new BadInput(`body: nested more than ${DEEPEST} levels deep.`);
  return value as Input;
}

/** Text that does not fit its type stays text, so that the operation names the field. */
function typed(text: string, schema: unknown): unknown {
  const type = (schema as Schema | undefined)?.type;
  if (type === "boolean" && ["", "true", "false"].includes(text)) return text !== "false";
  if ((type === "integer" || type === "number") && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  return text;
}

/** A list is written by repeating its name: `?ids=a&ids=b`. */
export function inputFromQuery(request: HonoRequest, fields: Record<string, Schema>): Input {
  const query = new URL(request.url).searchParams;
  const entries = [...new Set(query.keys())].map((name) => {
    const texts = query.getAll(name);
    const field = fields[name];
    if (field?.type === "array" || texts.length > 1) return [name, texts.map((text) => typed(text, field?.items))];
    return [name, typed(texts[0] ?? "", field)];
  });
  return Object.fromEntries(entries);
}

export function asQuery(input: Input): string {
  const pairs = Object.entries(input).flatMap(([name, value]) => [value].flat().map((each) => [name, String(each)]));
  return new URLSearchParams(pairs as Array<[string, string]>).toString();
}
