import type { Failure } from "../runner.ts";
import { isTestPath } from "./paths.ts";

const MISSING_CODE =
  /undefined (reference|symbol)|Undefined symbols|undeclared|not (been )?declared|implicit declaration|no (matching|member|type named)|not a member|does not name a type|unknown type name|too (many|few) arguments|is private|No such file|file not found|Cannot find source file/;
const MISSING_AT_RUN_TIME = /symbol lookup error|error while loading shared libraries|: (command )?not found$/m;
/** The first line of a failure, as `assert`, GoogleTest, Catch2, doctest, Unity and the sanitizers print it. */
const FAILURE_LINE =
  /^.*(\bAssertion\b.* failed|: (Failure|FAILED:|(FATAL )?ERROR: .*)$|:FAIL\b|\[fail\]|Sanitizer: ).*/im;
const FAILED_ASSERT = /(\S+):\d+: .*Assertion .* failed/;
const MESSAGE_LIMIT = 2000;

/** From what a compiler, a linker or CMake itself printed. */
export function buildFailure(output: string): Failure {
  const errors = output.match(/^.*(\berror\b:|undefined (reference|symbol)).*/gim)?.join("\n") ?? output.trim();
  return { cause: MISSING_CODE.test(errors) ? "missing" : "compile_error", message: errors.slice(0, MESSAGE_LIMIT) };
}

/** `ending` is CTest's word for it, such as `Failed`, `Timeout` or `SEGFAULT`. */
export function testFailure(ending: string, output: string): Failure {
  const start = output.search(FAILURE_LINE);
  const text = (start < 0 ? output.slice(-500) : output.slice(start, start + MESSAGE_LIMIT)).trim();
  if (ending === "Timeout") return { cause: "unfinished", message: "The test timed out" };
  if (MISSING_AT_RUN_TIME.test(output)) return { cause: "missing", message: text };
  const asserted = output.match(FAILED_ASSERT)?.[1];
  if (asserted) return { cause: isTestPath(asserted) ? "assertion" : "product_error", message: text };
  if (ending === "Failed") return { cause: "assertion", message: text || "The test exited with an error" };
  // Nothing tells whose code crashed. But the test was compiled and linked, so it names nothing that is missing.
  return { cause: "product_error", message: `${ending}\n${text}`.trim() };
}

/** How a failed test ended, from the list that closes CTest's output. Its XML does not say. */
export function findEnding(name: string, output: string): string {
  const line = output.split("\n").findLast((each) => /^\t *\d+ - /.test(each) && each.includes(` - ${name} (`));
  return line?.split(` - ${name} (`)[1]?.split(")")[0] ?? "Failed";
}
