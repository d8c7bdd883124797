import { guessCause, isTestPath } from "../any-language.ts";
import type { Cause, Failure } from "../runner.ts";
import type { XmlElement } from "./xml.ts";

const MAX_TRACE_LENGTH = 100_000;
const FRAME =
  /^[ \t]+at (?:\S{0,200}\/)?([\w.]{1,300}\.)?[\w$]{1,300}\.[^.(\n]{1,300}\((\w+)\.(?:java|kt|groovy|scala):\d+\)/gm;
const JVM_MISSING_CODE =
  /\b(NoSuch(Method|Field|File)|ClassNotFound|NoClassDefFound|FileNotFound|Missing(Method|Property))(Error|Exception)\b/;
const JVM_ASSERTION = /Assert|ComparisonFailure|MultipleFailures|org\.mockito\.exceptions\.verification|NotSatisfied/;
/** The JVM and test libraries do not throw these on a test's behalf. */
const THROWN_BY_HAND = /^java\.(lang|io)\.(Runtime|IllegalState|IllegalArgument|UnsupportedOperation|IO)?Exception$/;
const COMPILE_ERROR =
  /^(?:\[ERROR\] |e: (?:file:\/\/)?)?([\w./-]{1,500}\.(?:java|kt|groovy|scala)):(?:\[\d+,\d+\]|\d+: error:|\d+:\d+) (.*)/gm;
const UNKNOWN_SYMBOL = /cannot find symbol|does not exist|cannot be applied|no suitable|Unresolved reference/;

export interface Project {
  files: ReadonlySet<string>;
  /** What the test command printed. */
  output: string;
  sourceOf(className: string): string | undefined;
}

/** Decides why a test failed, from the exception's class and from whose code threw it. */
export function toFailure({ tag, attributes, text }: XmlElement, project: Project): Failure {
  const { type = "", message = "" } = attributes;
  const trace = `${type} ${message}\n${text}`.slice(0, MAX_TRACE_LENGTH);
  const cause = jvmCause(type, trace, project) ?? guessCause(trace, project.files);
  return {
    cause: cause ?? (tag === "failure" ? "assertion" : "test_error"),
    message: (message || text || type).slice(0, 4000),
  };
}

function jvmCause(type: string, trace: string, { sourceOf }: Project): Cause | undefined {
  if (/^(java\.util\.concurrent\.Timeout|org\.junit\..*TimedOut)Exception$/.test(type)) return "unfinished";
  // The root cause is printed last.
  const frames = trace
    .split("\nCaused by: ")
    .reverse()
    .flatMap((part) => [...part.matchAll(FRAME)]);
  if (frames.length === 0) return undefined;
  const sources = frames.map(([, folder = "", file]) => sourceOf(folder + file));
  const thrower = sources.find(Boolean);
  if (thrower && !isTestPath(thrower)) return "product_error";
  if (JVM_MISSING_CODE.test(trace)) return "missing";
  // A `throw` in a test is an assertion written by hand.
  const isByHand = THROWN_BY_HAND.test(type) && sources[0] !== undefined && !trace.includes("\nCaused by: ");
  return isByHand || JVM_ASSERTION.test(type) ? "assertion" : "test_error";
}

/** The first compiler error in each file that the build's output names. */
export function compileErrors(output: string, files: ReadonlySet<string>): Map<string, Failure> {
  const errors = new Map<string, Failure>();
  for (const [, file = "", message = ""] of output.matchAll(COMPILE_ERROR)) {
    if (errors.has(file) || !files.has(file)) continue;
    errors.set(file, {
      cause: UNKNOWN_SYMBOL.test(message) ? "missing" : "compile_error",
      message: `${file}: ${message}`,
    });
  }
  return errors;
}
