import { isAbsolute, relative } from "node:path";
import { isInside } from "../../../system/paths.ts";
import type { Failure } from "../runner.ts";
import { isTestPath } from "./source.ts";

const CRASH = /^(panic|fatal error): .*/m;
const MISSING_CODE =
  /undefined|unknown field|no required module|is not in std|cannot find (module|package)|no non-test Go files|no matching files|(too many|not enough) arguments|assignment mismatch/;
const RUNTIME_FAULT = /runtime error|interface conversion|reflect|nil map|(nil|closed) channel/;
const FRAMING = /^\s*(=== [A-Z]+|--- [A-Z]+:) /;
const MESSAGE_LIMIT = 2000;

export function buildFailure(output: string): Failure {
  const message = output.replace(/^# .*\n/gm, "").trim();
  return { cause: MISSING_CODE.test(output) ? "missing" : "compile_error", message: message.slice(0, MESSAGE_LIMIT) };
}

/** Finds a panic. Its cause depends on whether the project's innermost frame is in a test or in the product. */
export function findCrash(output: string, root: string): Failure | undefined {
  const crash = CRASH.exec(output);
  if (!crash) return undefined;
  const [message] = crash;
  if (message.startsWith("panic: test timed out")) return { cause: "unfinished", message };
  const frames = output.slice(crash.index).match(/(?<=^\t)\S.*\.go(?=:\d+)/gm) ?? [];
  const own = frames.find((file) => (isAbsolute(file) ? isInside(root, file) : isTrimmedModulePath(file)));
  if (!own || !isTestPath(isAbsolute(own) ? relative(root, own) : own)) return { cause: "product_error", message };
  if (lacksProjectFile(message, root)) return { cause: "missing", message };
  // A test's own `panic(err)` is an assertion written by hand.
  return { cause: RUNTIME_FAULT.test(message) ? "test_error" : "assertion", message };
}

export function reportedFailure(output: string, root: string): Failure {
  const lines = output.split("\n").filter((line) => !FRAMING.test(line));
  const message = lines.join("\n").trim().slice(0, MESSAGE_LIMIT);
  return { cause: lacksProjectFile(message, root) ? "missing" : "assertion", message };
}

/** With -trimpath the standard library's paths have no host, and those of dependencies have a version. */
function isTrimmedModulePath(file: string): boolean {
  return /^[^/.]+\.[^/]+\//.test(file) && !file.includes("@");
}

/** A file that is absent from a temporary folder is one that the product failed to write. */
function lacksProjectFile(message: string, root: string): boolean {
  const file = message.match(/(?:open|stat) (\S+): no such file or directory/)?.[1];
  return file !== undefined && (!isAbsolute(file) || isInside(root, file));
}
