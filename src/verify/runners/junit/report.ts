import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isTestPath, listCheckoutFiles, markSourceReaders } from "../any-language.ts";
import { testFailure as ctestFailure, findEnding } from "../ctest/causes.ts";
import { type Report, type RunRequest, type TestResult, WHOLE_SUITE } from "../runner.ts";
import { compileErrors, type Project, toFailure } from "./causes.ts";
import { freshReports } from "./fresh-reports.ts";
import { parseXml, type XmlElement } from "./xml.ts";

const NO_TESTS = /No tests to run|Tests run: 0,|:test NO-SOURCE/;
/** What a failure of a whole class is called, in place of a method's name. */
const CLASS_FAILURES = ["", "initializationError", "executionError", "classMethod"];

const SOURCE = /\.(java|kt|groovy|scala|py|rb|php|cs)$/;
const BUILT = /^(?:(?!src\/)[^/]+\/)*(target|build)\//;

/** The file that holds a class. `near` is a path in the same module, for classes that several modules have. */
type SourceFinder = (className: string, near: string) => string | undefined;

export async function readReport(request: RunRequest, stdout: string): Promise<Report | undefined> {
  const portable = (text: string): string => text.replaceAll(`${request.root}/`, "");
  const files = await listCheckoutFiles(request.root);
  const output = portable(stripVTControlCharacters(stdout));
  const fileErrors = compileErrors(output, files);
  const [compileError] = fileErrors.values();
  const reports = await freshReports(request, files);
  if (reports.size === 0 && !compileError && !NO_TESTS.test(output)) return undefined;

  const findSource = sourceFinder(files);
  const tests: TestResult[] = [];
  for (const [path, xml] of reports) {
    const document = await parseXml(portable(xml));
    if (!document) return undefined;
    const project: Project = { files, output, sourceOf: (className) => findSource(className, path) };
    for (const test of collectTests(document, [], project)) {
      if (test.name === "" && test.failure) fileErrors.set(test.file, test.failure);
      else tests.push(test);
    }
  }
  const ran = new Set(tests.map(({ file }) => file));
  // A module's tests compile together, so one error stops them all.
  const stopped = request.only?.filter((file) => !ran.has(file) && !fileErrors.has(file)) ?? [];
  if (compileError) for (const file of stopped) fileErrors.set(file, compileError);

  const started = [...ran, ...fileErrors.keys()].filter((file) => file === WHOLE_SUITE || isTestPath(file));
  return {
    files: [...new Set(started)],
    tests: await markSourceReaders(tests, request, files),
    fileErrors,
    tampering: [],
  };
}

function collectTests(element: XmlElement, suites: readonly XmlElement[], project: Project): TestResult[] {
  if (element.tag === "testcase") return [toTestResult(element, suites, project)];
  const around = element.tag === "testsuite" ? [element, ...suites] : suites;
  return element.children.flatMap((child) => collectTests(child, around, project));
}

function toTestResult(testcase: XmlElement, suites: readonly XmlElement[], project: Project): TestResult {
  const { name = "", classname = "", status = "" } = testcase.attributes;
  const child = (tags: RegExp): XmlElement | undefined => testcase.children.find(({ tag }) => tags.test(tag));
  const clues = [testcase, ...suites].flatMap(({ attributes }, index) => [
    attributes.file,
    index === 0 ? attributes.classname : attributes.name,
  ]);
  const paths = clues.map((clue = "") => (project.files.has(clue) ? clue : project.sourceOf(clue)));
  const file = paths.find((path) => path !== undefined && isTestPath(path)) ?? WHOLE_SUITE;
  const owner = file === WHOLE_SUITE ? classname : classname.replace(file, "").replace(/^([a-z]\w*\.)+/, "");
  const test = { file, name: [owner, name].filter(Boolean).join(" > ") };

  if (child(/^skipped$/) || /^(notrun|skipped|disabled)$/.test(status)) return { ...test, outcome: "skipped" };
  const problem = child(/^(failure|error)$/);
  if (!problem) return { ...test, outcome: child(/^(flaky|rerun)(Failure|Error)$/) ? "flaky" : "passed" };
  // CTest gives a test's name as its class too. Only its status tells that from a whole class that failed.
  if (name === classname && status === "fail") {
    const failure = ctestFailure(findEnding(name, project.output), child(/^system-out$/)?.text ?? "");
    return { ...test, outcome: "failed", failure };
  }
  const isWholeClass = CLASS_FAILURES.includes(name) || name === classname;
  return { file, name: isWholeClass ? "" : test.name, outcome: "failed", failure: toFailure(problem, project) };
}

function sourceFinder(files: ReadonlySet<string>): SourceFinder {
  const byStem = new Map<string, string[]>();
  for (const path of files) {
    if (!SOURCE.test(path) || BUILT.test(path)) continue;
    const { name } = posix.parse(path);
    byStem.set(name, [...(byStem.get(name) ?? []), path]);
  }
  return (className, near) => {
    const parts = (className.split("$")[0] ?? "").split(/[.\\]/).slice(0, 50);
    // In Python the class follows its module's name.
    for (const end of [parts.length, parts.length - 1]) {
      const stem = parts[end - 1] ?? "";
      const ending = `/${parts.slice(0, end).join("/")}.`;
      const named = byStem.get(stem) ?? [];
      const exact = named.filter((path) => `/${path}`.includes(ending));
      // Only Java makes folders follow packages.
      const found = exact.length > 0 ? exact : named.filter((path) => isTestPath(path) && !path.endsWith(".java"));
      if (found.length > 0)
        return found.toSorted((a, b) => commonPrefixLength(b, near) - commonPrefixLength(a, near))[0];
    }
    return undefined;
  };
}

function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
