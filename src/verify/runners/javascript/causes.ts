import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cause } from "../runner.ts";
import { toProjectPath } from "./paths.ts";
import type { ThrownError } from "./records.ts";

const MISSING_CODE =
  /Cannot find (module|package)|does not provide an export named|Named export .{1,200} not found|is not defined by "exports"|Failed to (resolve import|load url)|Could not locate module|Qualified path resolution failed|but it isn't declared in|\bTS(230[4-7]|2339|2551|2614|2724)\b/;
const NO_SUCH_SYMBOL = /is not (a function|a constructor|defined)|Class extends value undefined/;
/** The first argument of an assertion, when it is a bare name or a property of one. */
const ASSERTED_NAME = /\b(?:assert(?:\.\w+)?|expect|t\.\w+)\(\s*(?:typeof )?(\w+)(?:\.\w+)*\s*[,)=!?&|]/;
/** The test went on to use a value that was not what it expected. */
const WRONG_VALUE =
  /^Cannot read properties of (?:undefined|null) \(reading '(\w+)'|^Cannot destructure|is not iterable/;

/** How `expect` words it when the value or property that it was given is not there. */
const FOUND_NOTHING = /^expected '?undefined\b|to have (own )?property|^expect\(received\)\.toHaveProperty/;
const NOT_CALLABLE = /(\w{1,100})\)?(?:\(\.\.\.\))? is not (?:a function|a constructor|defined)/;

export interface ProjectPaths {
  root: string;
  isTest(path: string): boolean;
}

interface Place {
  path: string;
  line: number;
}

/**
 * Decides why a test failed, from the kind of error and from whose code threw it. `defaultCause` is for an error that
 * has no stack frame in the project.
 */
export function classifyError(error: ThrownError, paths: ProjectPaths, defaultCause: Cause = "product_error"): Cause {
  const place = error.frames.map((frame) => parseFrame(frame, paths.root)).find(Boolean);
  if (place && !paths.isTest(place.path)) return "product_error";
  if (error.code === "ERR_ASSERTION" || /Assertion/.test(error.name ?? "")) return assertionCause(error, place, paths);
  if (MISSING_CODE.test(error.message)) return isImportedByProduct(error, paths) ? "product_error" : "missing";
  if (/\bTS\d{4,5}\b/.test(error.message)) return "compile_error";
  if (!place) return error.name === "SyntaxError" ? "test_error" : defaultCause;
  if (NO_SUCH_SYMBOL.test(error.message)) return "missing";
  const wrongValue = error.message.match(WRONG_VALUE);
  if (wrongValue) return usesAbsentExport(place, paths.root, wrongValue[1]) ? "missing" : "assertion";
  // An error that a test makes itself is an assertion written by hand.
  const line = readLines(join(paths.root, place.path))[place.line - 1] ?? "";
  const isOwn = error.name === "Error" ? error.code === undefined : line.includes(`new ${error.name}(`);
  return isOwn ? "assertion" : "test_error";
}

/** In a test of types, the compiler's error is the assertion. */
export function classifyTypeError({ message }: ThrownError): Cause {
  const isMissing = /has no (default export|exported member)|Cannot find (name|module)|does not exist on type/.test(
    message,
  );
  return isMissing ? "missing" : "assertion";
}

function assertionCause(error: ThrownError, place: Place | undefined, paths: ProjectPaths): Cause {
  if (error.caught && classifyError(error.caught, paths) === "missing") return "missing";
  if (!place) return "assertion";
  if (!error.caught && caughtOwnCall(error, place, paths.root)) return "missing";
  const foundNothing = error.foundNothing || FOUND_NOTHING.test(error.message);
  return foundNothing && assertsOnImport(place, paths.root) ? "missing" : "assertion";
}

/**
 * Chai keeps only the message of an error that it caught, such as "x is not a function". This checks whether the
 * assertion itself calls that `x`, in which case the test names code that is missing.
 */
function caughtOwnCall({ message, actual }: ThrownError, { path, line }: Place, root: string): boolean {
  const name = /throw|reject/i.test(message) && `${actual} ${message}`.match(NOT_CALLABLE)?.[1];
  const statement = name ? readLines(join(root, path)).slice(Math.max(0, line - 3), line) : [];
  return statement.some((text) => text.includes(`${name}(`));
}

/** Whether the line asserts on something imported, without calling it: all it shows is that an export is absent. */
function assertsOnImport({ path, line }: Place, root: string): boolean {
  const lines = readLines(join(root, path));
  const name = lines[line - 1]?.slice(0, 1000).match(ASSERTED_NAME)?.[1];
  return name !== undefined && isImported(name, lines);
}

/** Whether the unusable value is a member of something imported, as in `config.limits.max`, and no call's result. */
function usesAbsentExport({ path, line }: Place, root: string, property: string | undefined): boolean {
  const lines = readLines(join(root, path));
  const chains = [...(lines[line - 1] ?? "").slice(0, 1000).matchAll(/(?<![\w.])(\w+)((?:\.\w+|\[\d+\])*)(\(?)/g)];
  return chains.some(([, name = "", members = "", call]) => {
    const isUsed = property === undefined ? members !== "" && !call : members.split(/\W+/).includes(property);
    return isUsed && name !== "assert" && isImported(name, lines);
  });
}

function isImported(name: string, lines: readonly string[]): boolean {
  const bindings = lines.map((text) => text.slice(0, 1000).match(/^(.*?)(= (require|await import)\(| from ["'])/)?.[1]);
  return bindings.some((binding) => binding?.split(/\W+/).includes(name));
}

export function readLines(file: string): string[] {
  try {
    return readFileSync(file, "utf8").split("\n");
  } catch {
    // A source map may name a file that is not there.
    return [];
  }
}

function isImportedByProduct({ message }: ThrownError, { root, isTest }: ProjectPaths): boolean {
  const named = message.match(/(?:imported from ['"]?|['"] from ['"])([^'"\n]+)/)?.[1];
  const importer = toProjectPath(root, named && resolve(root, named));
  return importer !== undefined && !isTest(importer);
}

function parseFrame(frame: string, root: string): Place | undefined {
  const [, location, line] = frame.match(/(?:\(|at (?:async )?)((?:file:\/\/)?\/.*):(\d+):\d+\)?$/) ?? [];
  const path = toProjectPath(root, location?.startsWith("file:") ? fileURLToPath(location) : location);
  return path === undefined ? undefined : { path, line: Number(line) };
}
