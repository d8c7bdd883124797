import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { z } from "zod";
import { readLaunches } from "../compiled/launcher.ts";
import type { Failure, Report, RunRequest, TestResult } from "../runner.ts";
import { type PrintedTest, readLibtest } from "./libtest.ts";
import { findFileOfTest, findSourceReadByRustTest, findTampering, isProductLine } from "./sources.ts";

const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)$/;

/** One test program, or the doc tests of one library. */
const Program = z.object({
  isDoc: z.boolean(),
  workspace: z.string(),
  folder: z.string(),
  entry: z.string(),
  files: z.array(z.string()),
  output: z.string(),
  buildErrors: z.string().optional(),
});
/** An unknown name, import, module, method or field, a private one, or another number of arguments. */
const MISSING_CODE =
  /\[E0(061|405|412|422|425|432|433|463|531|559|560|583|599|603|609|616|624)\]|cannot find|couldn't read/;
const MESSAGE_LIMIT = 2000;

type Program = z.infer<typeof Program>;

export async function readReport(request: RunRequest): Promise<Report | undefined> {
  const { root, scratch, only = [], watched } = request;
  const launches = await readLaunches(scratch, z.array(Program));
  if (!launches) return undefined;
  const report: Report = { files: [], tests: [], fileErrors: new Map(), tampering: [] };
  const own = (path: string): string => relative(root, path);
  for (const { folder, entry, files, ...rest } of launches.flat()) {
    await addProgram(report, { ...rest, folder: own(folder), entry: own(entry), files: files.map(own) }, request);
  }
  report.files = [...new Set(report.files)];
  for (const file of report.files) report.tampering.push(...(await findTampering(root, file)));
  // The tests inside a new module cannot be carried over to a source that lacks it.
  for (const file of only.filter((each) => watched.includes(each) && !existsSync(join(root, each)))) {
    report.fileErrors.set(file, { cause: "missing", message: `${file} does not exist` });
  }
  return report;
}

async function addProgram(report: Report, program: Program, request: RunRequest): Promise<void> {
  const { entry, files, output, buildErrors, isDoc } = program;
  const failAll = (failure: Failure): void => {
    for (const file of files) report.fileErrors.set(file, failure);
  };
  report.files.push(...files);
  if (buildErrors !== undefined) return failAll(buildFailure(buildErrors));

  // Since the 2024 edition, doc tests run in several batches.
  const batches = (isDoc ? output.split(/^(?=running \d+ tests?$)/m) : [output]).flatMap(
    (text) => readLibtest(text) ?? [],
  );
  const printed = batches.flatMap(({ tests }) => tests);
  for (const test of printed) report.tests.push(await toTestResult(test, program, request));
  if (batches.some(({ addsUp }) => !addsUp)) report.tampering.push(`The tests of ${entry} print results of their own`);
  if (printed.some(({ outcome }) => outcome === "failed") || !/^error: (doc)?test failed/m.test(output)) return;

  const [message, name] = output.match(/thread '(\S+)'.{0,20} has overflowed its stack/) ?? [];
  if (message && name) {
    const failure: Failure = { cause: "product_error", message };
    report.tests.push({ file: findFileOfTest(name, entry, files), name, outcome: "failed", failure });
  }
  failAll({ cause: "unfinished", message: output.slice(-1000).trim() });
}

async function toTestResult(
  { name, outcome, output }: PrintedTest,
  program: Program,
  request: RunRequest,
): Promise<TestResult> {
  const { root } = request;
  const own = (path: string): string => relative(root, resolve(program.workspace, path));
  const [, docFile, item] = (program.isDoc && name.match(DOC_TEST)) || [];
  // A doc test's name loses its line, which any edit above it would change.
  const test = docFile
    ? { file: own(docFile), name: `${item || "module"} (doc test)` }
    : { file: findFileOfTest(name, program.entry, program.files), name };
  if (outcome !== "failed") return { ...test, outcome };

  const place = findPanicLocation(output);
  const isInProduct = !docFile && place !== undefined && (await isProductLine(root, own(place.file), place.line));
  const readSource = await findSourceReadByRustTest(request, test, program.folder);
  return { ...test, outcome, failure: testFailure(output, isInProduct), readSource };
}

export function buildFailure(errors: string): Failure {
  return {
    cause: MISSING_CODE.test(errors) ? "missing" : "compile_error",
    message: errors.trim().slice(0, MESSAGE_LIMIT),
  };
}

/** Where the test's thread panicked, as rustc names the file. */
export function findPanicLocation(output: string): { file: string; line: number } | undefined {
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
