import type { Failure, Report, RunRequest, TestResult } from "../runner.ts";
import { causeOf } from "./causes.ts";
import { isTestPath } from "./paths.ts";
import { type Phase, type Raised, readSessions } from "./records.ts";

type Explain = (error: Raised | undefined) => Failure;

export async function readReport({ root, scratch, only = [] }: RunRequest): Promise<Report | undefined> {
  const records = await readSessions(scratch);
  if (!records) return undefined;
  const files = new Set(records.flatMap((record) => (record.kind === "file" ? record.file : [])));
  const isTest = (path: string): boolean => files.has(path) || isTestPath(path);
  // Each side has its own checkout, whose path must not set their tests apart.
  const portable = (text: string): string => text.replaceAll(`${root}/`, "");
  const explain: Explain = (error) =>
    error
      ? { cause: causeOf(error, isTest), message: portable(`${error.types[0]}: ${error.message}`) }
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
    ...resultOf(attempts, explain),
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

function resultOf(attempts: Phase[][], explain: Explain): Pick<TestResult, "outcome" | "failure"> {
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
