import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cause } from "../runner.ts";
import { ownPath } from "./paths.ts";
import type { ThrownError } from "./records.ts";

const NOT_THERE =
  /Cannot find (module|package)|does not provide an export named|Named export .{1,200} not found|is not defined by "exports"/;
const NO_SUCH_SYMBOL = /is not (a function|a constructor|defined)|Class extends value undefined/;
/** The first argument of an assertion, when it is a bare name or a property of one. */
const ASSERTED_NAME = /\bassert(?:\.\w+)?\(\s*(?:typeof )?(\w+)(?:\.\w+)*\s*[,)=!]/;

export interface Layout {
  root: string;
  isTest(path: string): boolean;
}

interface Place {
  path: string;
  line: number;
}

/** Tells by an error's kind, and by whose code threw it, whether it shows the product's behaviour. */
export function causeOf(error: ThrownError, layout: Layout): Cause {
  const place = error.frames.map((frame) => placeOf(frame, layout.root)).find(Boolean);
  if (place && !layout.isTest(place.path)) return "product_error";
  if (error.code === "ERR_ASSERTION" || /Assertion/.test(error.name ?? "")) return assertionCause(error, place, layout);
  if (NOT_THERE.test(error.message)) return isImportedByProduct(error, layout) ? "product_error" : "missing";
  if (!place) return error.name === "SyntaxError" ? "test_error" : "product_error";
  if (NO_SUCH_SYMBOL.test(error.message)) return "missing";
  // A plain `throw new Error(…)` in a test is an assertion written by hand.
  return error.name === "Error" && error.code === undefined ? "assertion" : "test_error";
}

function assertionCause(error: ThrownError, place: Place | undefined, layout: Layout): Cause {
  if (error.caught && causeOf(error.caught, layout) === "missing") return "missing";
  return error.foundNothing && place && assertsOnImport(place, layout.root) ? "missing" : "assertion";
}

/** Whether the line asserts on something imported, without calling it: all it shows is that an export is absent. */
function assertsOnImport({ path, line }: Place, root: string): boolean {
  const lines = linesOf(join(root, path));
  const name = lines[line - 1]?.slice(0, 1000).match(ASSERTED_NAME)?.[1];
  const bindings = lines.map((text) => text.slice(0, 1000).match(/^(.*?)(= (require|await import)\(| from ["'])/)?.[1]);
  return name !== undefined && bindings.some((binding) => binding?.split(/\W+/).includes(name));
}

function linesOf(file: string): string[] {
  try {
    return readFileSync(file, "utf8").split("\n");
  } catch {
    // A source map may name a file that is not there.
    return [];
  }
}

function isImportedByProduct({ message }: ThrownError, { root, isTest }: Layout): boolean {
  const importer = ownPath(root, message.match(/imported from (.+)/)?.[1]);
  return importer !== undefined && !isTest(importer);
}

function placeOf(frame: string, root: string): Place | undefined {
  const [, location, line] = frame.match(/(?:\(|at (?:async )?)((?:file:\/\/)?\/.*):(\d+):\d+\)?$/) ?? [];
  const path = ownPath(root, location?.startsWith("file:") ? fileURLToPath(location) : location);
  return path === undefined ? undefined : { path, line: Number(line) };
}
