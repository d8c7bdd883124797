import type { Failure } from "../runner.ts";

/** An unknown name, import, module, method or field, a private one, or another number of arguments. */
const NOT_THERE =
  /\[E0(061|405|412|422|425|432|433|463|531|559|560|583|599|603|609|616|624)\]|cannot find|couldn't read/;
const MESSAGE_LIMIT = 2000;

export function buildFailure(errors: string): Failure {
  return { cause: NOT_THERE.test(errors) ? "missing" : "test_error", message: errors.trim().slice(0, MESSAGE_LIMIT) };
}

/** Where the test's thread panicked, as rustc names the file. */
export function panicPlace(output: string): { file: string; line: number } | undefined {
  const [, file, line] = [...output.matchAll(/panicked at (\S+):(\d+):\d+/g)].at(-1) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

/** In a test's own code an `unwrap` is as much an expectation as an `assert!` is. */
export function testFailure(output: string, isInProduct: boolean): Failure {
  if (output.includes("Couldn't compile the test")) return buildFailure(output);
  const text = output.slice(Math.max(0, output.lastIndexOf("panicked at ")));
  const message = text
    .replace(/^note: run with .*/m, "")
    .trim()
    .slice(0, MESSAGE_LIMIT);
  if (isInProduct) return { cause: "product_error", message };
  return { cause: /code: 2, kind: NotFound/.test(message) ? "missing" : "assertion", message };
}
