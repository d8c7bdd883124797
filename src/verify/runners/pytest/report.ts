import { readdir } from "node:fs/promises";
import { z } from "zod";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parseJsonLines } from "../json-lines.ts";
import type { Cause, Failure, Report, RunRequest, TestResult } from "../runner.ts";
import { isTestPath } from "./paths.ts";

const MISSING_CODE_ERRORS = ["ImportError", "NameError", "FileNotFoundError", "FixtureLookupError"];
const OTHER_SIGNATURE = /unexpected keyword argument|positional arguments? but|required (positional|keyword-only) arg/;
const WRONG_SHAPE = /^'NoneType' object|of type 'NoneType'|^(cannot unpack|(not enough|too many) values to unpack)/;
const ASKS_FOR_PRESENCE =
  /\b(hasattr|callable|find_spec|signature)\(|\bin (dir|vars)\(|\b__(all|dict)__\b|\bgetattr\([^(),]{1,100},[^(),]{1,100},|\.py["']\)+\.(exists|is_file)\(|\b(exists|isfile)\(.{0,200}\.py["']/;

const PythonError = z.object({
  /** The exception's class, and those that it derives from. */
  types: z.array(z.string()),
  message: z.string(),
  /** The innermost frame in the project's own files. */
  place: z.object({ path: z.string(), function: z.string(), source: z.string() }).optional(),
});
type PythonError = z.infer<typeof PythonError>;

const [file, name, by] = [z.string(), z.string(), z.string()];
const error = PythonError.optional();

/** What runtime/pytest writes down. */
const PluginRecord = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["start", "end"]) }),
  z.object({ kind: z.literal("file"), file }),
  z.object({ kind: z.literal("load_error"), file, error }),
  z.object({ kind: z.literal("phase"), file, name, when: z.string(), outcome: z.string(), error }),
  z.object({ kind: z.literal("read"), file, name: name.optional(), by, path: z.string() }),
  z.object({ kind: z.literal("tampering"), by, target: z.string() }),
]);
type PluginRecord = z.infer<typeof PluginRecord>;
type Phase = Extract<PluginRecord, { kind: "phase" }>;

type Explain = (error: PythonError | undefined) => Failure;

export async function readReport({ root, scratch, only = [] }: RunRequest): Promise<Report | undefined> {
  const records = await readSessions(scratch);
  if (!records) return undefined;
  const files = new Set(records.flatMap((record) => (record.kind === "file" ? record.file : [])));
  const isTest = (path: string): boolean => files.has(path) || isTestPath(path);
  // The base and the fix are in different folders, so the folder is removed from a test's name to let the two match.
  const portable = (text: string): string => text.replaceAll(`${root}/`, "");
  const explain: Explain = (error) =>
    error
      ? { cause: classifyError(error, isTest), message: portable(`${error.types[0]}: ${error.message}`) }
      : { cause: "test_error", message: "It failed without an exception, as a strict xfail does when it passes." };

  const fileErrors = new Map<string, Failure>();
  for (const { file, error } of records.filter((record) => record.kind === "load_error")) {
    // A folder fails to load when its conftest.py does, and takes its tests with it.
    const inside = only.filter((path) => file === "." || path.startsWith(`${file}/`));
    for (const path of inside.length > 0 ? inside : [file]) fileErrors.set(path, explain(error));
  }

  const reads = records.filter((record) => record.kind === "read").filter(({ by }) => isTest(by));
  const tests = attemptsByTest(records.filter((record) => record.kind === "phase")).map(({ file, name, attempts }) => ({
    file,
    name: portable(name).replace(/^[^[]*/, (titles) => titles.replaceAll("::", " > ")),
    ...summarizeAttempts(attempts, explain),
    readSource: reads.find((read) => read.file === file && (read.name ?? name) === name)?.path,
  }));
  const signs = records
    .filter((record) => record.kind === "tampering")
    .map(({ by, target }) => `${by} replaces ${target}`);
  return { files: [...files], tests, fileErrors, tampering: [...new Set(signs)] };
}

interface Attempted extends Pick<Phase, "file" | "name"> {
  attempts: Phase[][];
}

/** A retry starts with another set-up. Subtests are further calls within one attempt. */
function attemptsByTest(phases: readonly Phase[]): Attempted[] {
  const tests = new Map<string, Attempted>();
  for (const phase of phases) {
    const { file, name } = phase;
    const test = tests.get(`${file}::${name}`) ?? { file, name, attempts: [] };
    tests.set(`${file}::${name}`, test);
    if (phase.when === "setup") test.attempts.push([]);
    test.attempts.at(-1)?.push(phase);
  }
  return [...tests.values()];
}

function summarizeAttempts(attempts: Phase[][], explain: Explain): Pick<TestResult, "outcome" | "failure"> {
  const hasFailed = ({ outcome }: Phase): boolean => outcome === "failed";
  const last = attempts.at(-1) ?? [];
  const failed = last.find(hasFailed);
  if (failed) return { outcome: "failed", failure: explain(failed.error) };
  const decisive = last.findLast(({ when }) => when !== "teardown");
  if (decisive?.outcome === "skipped") return { outcome: "skipped" };
  if (decisive?.when !== "call" || last.at(-1)?.when !== "teardown") {
    return { outcome: "failed", failure: { cause: "unfinished", message: "The test did not run to its end." } };
  }
  return { outcome: attempts.flat().some(hasFailed) ? "flaky" : "passed" };
}

/** Decides why a test failed, from the exception's class and from whose code raised it. */
function classifyError({ types, message, place }: PythonError, isTest: (path: string) => boolean): Cause {
  const is = (type: string): boolean => types.includes(type);
  if (is("Failed") && message.startsWith("Timeout")) return "unfinished";
  if (place && !isTest(place.path)) {
    return place.function === "__getattr__" && is("AttributeError") ? "missing" : "product_error";
  }
  // The test went on to use a result that was not what it expected.
  const isWrongValue =
    (is("LookupError") && !is("FixtureLookupError")) || is("StopIteration") || WRONG_SHAPE.test(message);
  const isMissing =
    [...MISSING_CODE_ERRORS, "AttributeError"].some(is) || (is("TypeError") && OTHER_SIGNATURE.test(message));
  // A `raise` in a test is an assertion written by hand.
  const isByHand = !isMissing && /(^|:)\s*raise \w/.test(place?.source ?? "");
  if (is("AssertionError") || is("Failed") || isWrongValue || isByHand) {
    const isAboutAbsence =
      ASKS_FOR_PRESENCE.test(place?.source ?? "") || /\b(ModuleNotFound|Import)Error\b/.test(message);
    return isAboutAbsence ? "missing" : "assertion";
  }
  if (isMissing) return "missing";
  return is("DocTestFailure") ? "assertion" : "test_error";
}

/** The records of every process, or undefined unless each session that started also ended. */
async function readSessions(folder: string): Promise<PluginRecord[] | undefined> {
  const logs = (await readdir(folder)).filter((each) => each.endsWith(".jsonl")).sort();
  const texts = await Promise.all(logs.map((log) => readUntrustedFile(folder, log)));
  const records = parseJsonLines(texts.join("\n"), PluginRecord) ?? [];
  const [starts, ends] = ["start", "end"].map((mark) => records.filter(({ kind }) => kind === mark).length);
  return starts && starts === ends ? records : undefined;
}
