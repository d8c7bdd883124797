import { codeOf, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { Cursor } from "../files/cursor.ts";
import { isRecord } from "../files/entry.ts";
import { REMARK } from "../files/json-value.ts";
import { parseLogLine, parseLogRecord } from "./access-log.ts";
import { readContent } from "./content.ts";
import { jsonOf, parseJsonDocument, parseYamlDocument } from "./documents.ts";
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

interface Reading {
  /** The path as the user typed it. */
  name: string;
  findings: Findings;
  traces: Traces;
  signal: AbortSignal;
}

/** Reads an OpenAPI document, access log, HAR file or OTLP export, whichever its content shows it to be. */
export async function readEvidenceFile(path: string, reading: Reading): Promise<Format> {
  const { name } = reading;
  const cursor = new Cursor(readContent(path));
  try {
    const format = await readAnyFormat(cursor, reading);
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
  throw invalid(
    "unknown_format",
    `${name} is not an OpenAPI document, an access log, a HAR file or OTLP JSON traces`,
    "A log must be in the common or combined format, or in JSON lines that have a method and a path.",
  );
}

async function readAnyFormat(cursor: Cursor, reading: Reading): Promise<Format | undefined> {
  while (cursor.text.length < HEAD_LENGTH && (await cursor.grow()));
  if (cursor.ended && cursor.text.trim() === "") return "empty";
  if (YAML_OPENAPI.test(cursor.text) && !cursor.text.trimStart().startsWith("{")) {
    return readValue(
      parseYamlDocument(await wholeOf(cursor, MAX_LENGTH.yaml, reading.name), reading.name),
      "",
      reading,
    );
  }
  if (!isSpreadJson(withoutRemarks(cursor.text))) return readLines(cursor, reading);
  return readValue(
    parseJsonDocument(withoutRemarks(await wholeOf(cursor, MAX_LENGTH.json, reading.name)), reading.name),
    "",
    reading,
  );
}

/** Comments and Markdown fences become empty lines, so that line numbers hold. */
function withoutRemarks(text: string): string {
  return text.replace(/(?<=^|\n)(?:\/\/|# |```)[^\n]*/g, "");
}

/** One JSON document over many lines, as opposed to a log whose first line is cut. */
function isSpreadJson(head: string): boolean {
  const [first = "", ...others] = head.trimStart().split("\n", 20);
  const isWhole = (line: string): boolean => line.startsWith("{") && jsonOf(line) !== undefined;
  if (/^[{[]\s*$/.test(first)) return true;
  return JSON_START.test(first) && others.length > 0 && ![first, ...others].some(isWhole);
}

async function wholeOf(cursor: Cursor, limit: number, name: string): Promise<string> {
  while (cursor.text.length <= limit && (await cursor.grow()));
  if (cursor.text.length > limit) throw tooLarge(name, limit);
  return cursor.text;
}

function tooLarge(where: string, limit: number): HearsayError {
  return invalid("file_too_large", `${where} is longer than ${count(limit, "character")}`, "Split it, or export less.");
}

async function readLines(cursor: Cursor, reading: Reading): Promise<Format | undefined> {
  let format: Format | undefined;
  let number = 0;
  do {
    reading.signal.throwIfAborted();
    const lines = cursor.text.split("\n");
    cursor.text = cursor.ended ? "" : (lines.pop() ?? "");
    for (const line of lines) format = readLine(line, `:${++number}`, reading) ?? format;
    if (cursor.text.length > MAX_LENGTH.json) throw tooLarge(`${reading.name}:${number + 1}`, MAX_LENGTH.json);
  } while ((await cursor.grow()) || cursor.text !== "");
  return format;
}

function readLine(raw: string, place: string, reading: Reading): Format | undefined {
  const { findings } = reading;
  // A log that was truncated while open starts with zero bytes.
  const line = raw.replace(/^\0+/, "").trim();
  if (line === "" || line.startsWith("#") || REMARK.test(line)) return undefined;
  if (JSON_START.test(line)) {
    const value = jsonOf(line);
    if (value === undefined) findings.reject(place, "not valid JSON");
    return readValue(value, place, reading);
  }
  const found = parseLogLine(line);
  if (found === undefined) findings.reject(place, "not a line of the common or combined log format");
  else if (found === "no_request") findings.skip();
  else findings.use(found);
  return found && "access_log";
}

function readValue(value: unknown, place: string, reading: Reading): Format | undefined {
  const { findings, traces } = reading;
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
