import { codeOf, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { count } from "../../core/text.ts";
import { yamlDocument } from "../../system/yaml.ts";
import { Cursor } from "../files/cursor.ts";
import { isRecord } from "../files/entry.ts";
import { COMMENT_OR_FENCE, describeSyntaxError } from "../files/json-value.ts";
import { parseLogLine, parseLogRecord } from "./access-log.ts";
import { readContent } from "./content.ts";
import type { Findings } from "./findings.ts";
import { isHar, readHar } from "./har.ts";
import { isOpenApi, readOpenApi } from "./openapi.ts";
import { isOtlp, type Traces } from "./traces.ts";

export type Format = "openapi" | "access_log" | "har" | "otlp" | "empty";

/** Characters in one JSON document or line, and in a YAML document. A log may have any number of lines. */
const MAX_LENGTH = { json: 200_000_000, yaml: 32_000_000 };
const HEAD_LENGTH = 1_000_000;
const JSON_START = /^(?:\[\s*)?\{/;
const YAML_OPENAPI = /^["']?(?:openapi|swagger)["']? *:/m;

interface ReadContext {
  /** The path as the user typed it. */
  name: string;
  findings: Findings;
  traces: Traces;
  signal: AbortSignal;
}

/** Reads an OpenAPI document, access log, HAR file or OTLP export, whichever its content shows it to be. */
export async function readEvidenceFile(path: string, context: ReadContext): Promise<Format> {
  const { name } = context;
  const cursor = new Cursor(readContent(path));
  try {
    const format = await readAnyFormat(cursor, context);
    if (format) return format;
  } catch (error) {
    if (error instanceof HearsayError || codeOf(error) === undefined) throw error;
    if (codeOf(error) === "ENOENT") throw invalid("file_not_found", `${name} does not exist`, "Check the path.");
    if (codeOf(error) === "EISDIR")
      throw invalid("file_unreadable", `${name} is a folder`, "Name the files inside it.");
    const hint = codeOf(error)?.startsWith("Z_")
      ? "The archive is damaged; copy it again."
      : "Name a file that you may read.";
    throw invalid("file_unreadable", `${name} cannot be read: ${messageOf(error)}`, hint);
  } finally {
    await cursor.close();
  }
  const hint = "A log must be in the common or combined format, or in JSON lines that have a method and a path.";
  throw invalid(
    "unknown_format",
    `${name} is not an OpenAPI document, an access log, a HAR file or OTLP JSON traces`,
    hint,
  );
}

async function readAnyFormat(cursor: Cursor, context: ReadContext): Promise<Format | undefined> {
  while (cursor.text.length < HEAD_LENGTH && (await cursor.grow()));
  if (cursor.ended && cursor.text.trim() === "") return "empty";
  const isYaml = YAML_OPENAPI.test(cursor.text) && !cursor.text.trimStart().startsWith("{");
  if (!isYaml && !isMultiLineJson(blankOutComments(cursor.text))) return readLines(cursor, context);
  const { name } = context;
  const limit = isYaml ? MAX_LENGTH.yaml : MAX_LENGTH.json;
  while (cursor.text.length <= limit && (await cursor.grow()));
  if (cursor.text.length > limit) throw tooLarge(name, limit);
  const document = isYaml
    ? parseYamlDocument(cursor.text, name)
    : parseJsonDocument(blankOutComments(cursor.text), name);
  return readValue(document, "", context);
}

/** Comments and Markdown fences become empty lines, so that line numbers hold. */
function blankOutComments(text: string): string {
  return text.replace(/(?<=^|\n)(?:\/\/|# |```)[^\n]*/g, "");
}

/** One JSON document over many lines, as opposed to a log whose first line is cut. */
function isMultiLineJson(head: string): boolean {
  const [first = "", ...others] = head.trimStart().split("\n", 20);
  const isWhole = (line: string): boolean => line.startsWith("{") && tryParseJson(line) !== undefined;
  if (/^[{[]\s*$/.test(first)) return true;
  return JSON_START.test(first) && others.length > 0 && ![first, ...others].some(isWhole);
}

function tooLarge(where: string, limit: number): HearsayError {
  return invalid("file_too_large", `${where} is longer than ${count(limit, "character")}`, "Split it, or export less.");
}

async function readLines(cursor: Cursor, context: ReadContext): Promise<Format | undefined> {
  let format: Format | undefined;
  let number = 0;
  do {
    context.signal.throwIfAborted();
    const lines = cursor.text.split("\n");
    cursor.text = cursor.ended ? "" : (lines.pop() ?? "");
    for (const line of lines) format = readLine(line, `:${++number}`, context) ?? format;
    if (cursor.text.length > MAX_LENGTH.json) throw tooLarge(`${context.name}:${number + 1}`, MAX_LENGTH.json);
  } while ((await cursor.grow()) || cursor.text !== "");
  return format;
}

function readLine(raw: string, place: string, context: ReadContext): Format | undefined {
  const { findings } = context;
  // A log that was truncated while open starts with zero bytes.
  const line = raw.replace(/^\0+/, "").trim();
  if (line === "" || line.startsWith("#") || COMMENT_OR_FENCE.test(line)) return undefined;
  if (JSON_START.test(line)) {
    const value = tryParseJson(line);
    if (value === undefined) findings.reject(place, "not valid JSON");
    return readValue(value, place, context);
  }
  const found = parseLogLine(line);
  if (found === undefined) findings.reject(place, "not a line of the common or combined log format");
  else if (found === "no_request") findings.skip();
  else findings.use(found);
  return found && "access_log";
}

function readValue(value: unknown, place: string, context: ReadContext): Format | undefined {
  const { findings, traces } = context;
  let format: Format | undefined;
  for (const record of [value].flat().filter(isRecord)) {
    if (isOpenApi(record)) {
      readOpenApi(record, findings);
      format = "openapi";
    } else if (isHar(record)) {
      readHar(record, findings);
      format = "har";
    } else if (isOtlp(record)) {
      traces.add(record, place, findings);
      format = "otlp";
    } else {
      const use = parseLogRecord(record);
      if (use) findings.use(use);
      else findings.skip();
      if (use) format = "access_log";
    }
  }
  return format;
}

/** Undefined if the line is not JSON. */
function tryParseJson(line: string): unknown {
  return parseJson(line.trimEnd().replace(/,$/, ""));
}

function parseJsonDocument(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { what, position } = describeSyntaxError(error);
    const where = position > 0 ? `${name}:${lineAt(text, position)}` : name;
    throw invalid("json_broken", `${where}: not valid JSON: ${what}`, "Mend it, or export it again.");
  }
}

function parseYamlDocument(text: string, name: string): unknown {
  // Checking that keys are unique takes quadratic time.
  const document = yamlDocument(text, { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "error" });
  const broken = (where: string, what: string): HearsayError =>
    invalid("yaml_broken", `${where}: not valid YAML: ${what}`, "Mend it, or export it again.");
  const [fault] = document.errors;
  if (fault) throw broken(`${name}:${lineAt(text, fault.pos[0])}`, fault.message);
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw broken(name, messageOf(error));
  }
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split("\n").length;
}
