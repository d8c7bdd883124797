// A bug may be that something does not compile. No test runs on the old source then, so only a person can accept it.
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type Failure, WHOLE_SUITE } from "../runners/runner.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import type { Results } from "./results.ts";

/** A compiler's error, with the name of its file: that of tsc, of GCC, Clang and javac, and of Maven. */
const DIAGNOSTIC =
  /([\w.-]{1,200}\.\w{1,4})(?:(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+:|:\d+(?::\d+)?: (?:fatal )?error:|:\[\d+,\d+\]).*/g;
const MISSING_CODE =
  /\bTS(230[4-7]|2339|2551|2614|2724)\b|undeclared|not declared|implicit declaration|no member named|not a member|No such file|file not found|cannot find symbol|does not exist/;

/** The errors that a compiler found in the project's own files, if the log has any. */
export function findCompileError(log: string, paths: Iterable<string>): Failure | undefined {
  const names = new Set([...paths].map((path) => posix.basename(path)));
  const found = [...stripVTControlCharacters(log).matchAll(DIAGNOSTIC)].filter(([, name = ""]) => names.has(name));
  const message = found.map(([line]) => line).join("\n");
  if (!message) return undefined;
  return { cause: MISSING_CODE.test(message) ? "missing" : "compile_error", message: message.slice(0, 2000) };
}

/** For a `catch`: turns a run of `commit` that stopped at a compiler's error into one in which `files` did not load. */
export async function resultsOfFailedBuild(
  { checks, context }: JudgementBuilder,
  error: unknown,
  { commit, files = [WHOLE_SUITE] }: { commit: string; files?: readonly string[] },
): Promise<Results> {
  const check = checks.findLast(({ result }) => result === "blocked" || result === "unobserved");
  const hasStopped = error instanceof CannotContinue && ["no_report", "setup_failed"].includes(error.reason.code);
  const failure = hasStopped && check && findCompileError(check.log, await context.bench.git.listFiles(commit));
  if (!failure) throw error;
  const fileErrors = new Map(files.map((file) => [file, failure]));
  return { files: [], tests: new Map(), fileErrors, tampering: [], check };
}

/** The error that kept every test from running, where they are all built at once. */
export function findBuildFailure({ tests, fileErrors }: Results): Failure | undefined {
  const failures = tests.size === 0 ? [...fileErrors.values()] : [];
  return failures.find(isBuildFailure);
}

export function isBuildFailure(failure: Failure | undefined): boolean {
  return failure?.cause === "missing" || failure?.cause === "compile_error";
}

/** Counts such an error against all of `files`, and not only the one that the compiler names. */
export function spreadBuildFailure(results: Results, files: readonly string[]): Results {
  const failure = findBuildFailure(results);
  if (!failure) return results;
  return { ...results, fileErrors: new Map([...files.map((file) => [file, failure] as const), ...results.fileErrors]) };
}

/**
 * Marks the errors that the old source has by itself, whatever tests it is given. A name that it lacks is then its own
 * bug, if the error is in one of the `mended` source files.
 */
export function blameOldSource(red: Results, before: Results, mended: readonly string[]): Results {
  const known = new Set([...before.fileErrors.values()].map(({ message }) => message));
  const isOwn = ({ cause, message }: Failure): boolean =>
    known.has(message) &&
    (cause === "test_error" || (cause === "missing" && mended.some((path) => namesPlaceIn(message, path))));
  const errors = [...red.fileErrors].map(([file, failure]): [string, Failure] => [
    file,
    isOwn(failure) ? { ...failure, cause: "compile_error" } : failure,
  ]);
  return { ...red, fileErrors: new Map(errors) };
}

function namesPlaceIn(message: string, path: string): boolean {
  const name = posix.basename(path);
  return message.split(/[\s/]/).some((word) => word.startsWith(`${name}:`) || word.startsWith(`${name}(`));
}
