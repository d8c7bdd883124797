import type { ThrownError } from "../javascript/records.ts";

const HEADING = /^(?:::group::)?(.{1,500}[._](?:test|spec)\.[cm]?[jt]sx?|\S{1,500}\.[cm]?[jt]sx?):$/;
const VERDICT = /^\((pass|fail|skip|todo)\) (.*)$/;
const SUFFIXES = /( \(attempt \d+\))?( \[[\d.]+m?s\])?$/;
const ERROR = /^(?:error|(\w{0,100}Error)): (.*)/;
const RULE = "-".repeat(31);

/** What Bun printed about one test file. Its JUnit report leaves these out. */
export interface FileLog {
  /** The errors of the tests that failed, by their full name and in order. */
  errors: Map<string, Array<ThrownError | undefined>>;
  /** The tests that passed on a retry. */
  retried: Set<string>;
  /** The first error outside any test, as when the file does not load. */
  unhandled?: ThrownError;
}

/** Reads the output of one `bun test`, by file. It explains results, and makes none a pass. */
export function parseConsole(output: string, isFile: (path: string) => boolean): Map<string, FileLog> {
  const logs = new Map<string, FileLog>();
  let log: FileLog | undefined;
  let pending: string[] = [];
  for (const line of output.split("\n")) {
    const file = line.match(HEADING)?.[1];
    const [, verdict, rest = ""] = line.match(VERDICT) ?? [];
    if (file && isFile(file)) {
      log = logs.get(file) ?? { errors: new Map(), retried: new Set() };
      logs.set(file, log);
    } else if (log && verdict) {
      const name = rest.replace(SUFFIXES, "");
      if (verdict === "fail") log.errors.set(name, [...(log.errors.get(name) ?? []), parseError(pending)]);
      else if (rest.includes(" (attempt ")) log.retried.add(name);
    } else if (log && line === RULE && pending.includes(RULE)) {
      log.unhandled ??= parseError(pending.slice(pending.indexOf(RULE))) ?? toError("Error", "It did not load.", []);
    } else {
      pending.push(line);
      continue;
    }
    pending = [];
  }
  return logs;
}

function parseError(lines: readonly string[]): ThrownError | undefined {
  // A test may have logged an error before the one that failed it.
  const start = lines.findLastIndex((line) => ERROR.test(line));
  const [, name = "Error", first] = lines[start]?.match(ERROR) ?? [];
  if (first === undefined) return undefined;
  const rest = lines.slice(start + 1);
  const isFrame = (line: string): boolean => /^ +at /.test(line);
  const end = rest.findIndex(isFrame);
  return toError(name, [first, ...rest.slice(0, end < 0 ? undefined : end)].join("\n").trim(), rest.filter(isFrame));
}

/** Words an error as Node and Jest would, which is what the rules for causes know. */
function toError(name: string, text: string, frames: string[]): ThrownError {
  const message = text
    .slice(0, 2000)
    .replace(
      /^(undefined|null) is not an object \(evaluating '.*?(\w*)'\)/,
      "Cannot read properties of $1 (reading '$2')",
    )
    .replace(/^Export named ('.*') not found in module (.*)\.$/, "The module $2 does not provide an export named $1");
  const caught = message.match(/^(?:Error|Received) message: "(.*)"$/m)?.[1];
  return {
    name: message.startsWith("expect(") ? "AssertionError" : name,
    message,
    frames: frames.slice(0, 50),
    actual: caught,
    foundNothing: /^Received: "?undefined"?$/m.test(message),
  };
}
