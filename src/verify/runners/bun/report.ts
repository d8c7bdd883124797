import { join, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { listCheckoutFiles, markSourceReaders } from "../any-language.ts";
import { type RecordOf, readRecords } from "../javascript/records.ts";
import { toReport } from "../javascript/report.ts";
import { parseXml, type XmlElement } from "../junit/xml.ts";
import type { Report, RunRequest } from "../runner.ts";
import { type FileLog, parseConsole } from "./console.ts";

export const LAST_REPORT = "last.xml";
/** runtime/bun/preload.cjs prints this as each `bun test` starts. */
const FOLDER_MARKER = /^hearsay: bun test in (\/.*)/m;
const BANNER = /^bun test v\d/m;
const GUARDS_OFF =
  "Under Bun, a forged report is not noticed, and a test that reads the source is recognised only by its text.";

interface TestFile {
  path: string;
  lines: readonly string[];
  log: FileLog | undefined;
}

export async function readReport(request: RunRequest, stdout: string): Promise<Report | undefined> {
  const { root, scratch } = request;
  const files = await listCheckoutFiles(root);
  const runs = stripVTControlCharacters(stdout)
    .split(BANNER)
    .filter((output) => FOLDER_MARKER.test(output));
  const records = await readRecords(scratch);
  if (runs.length === 0 || !records) return undefined;

  for (const [index, output] of runs.entries()) {
    const cwd = output.match(FOLDER_MARKER)?.[1] ?? root;
    const fromRoot = (path: string): string => relative(root, resolve(cwd, path));
    const logs = parseConsole(output, (path) => files.has(fromRoot(path)));
    const xml = await readUntrustedFile(scratch, index === runs.length - 1 ? LAST_REPORT : `${index + 1}.xml`);
    const document = await parseXml(xml ?? "");
    // Bun writes no report if it exits early, and none if no file declared a test.
    if (!document && !/^Ran \d+ tests? across/m.test(output)) return undefined;
    for (const suite of document ? listFileSuites(document) : []) {
      const name = suite.attributes.file ?? suite.attributes.name ?? "";
      const lines = (await readUntrustedFile(root, fromRoot(name)))?.split("\n") ?? [];
      records.push(...listResults(suite, [], { path: join(root, fromRoot(name)), lines, log: logs.get(name) }));
    }
    for (const [name, { unhandled: error }] of logs) {
      const file = join(root, fromRoot(name));
      if (error) records.push({ kind: "result", file, titles: [], isSuite: false, outcome: "failed", error });
    }
  }
  const report = toReport(records, request);
  return { ...report, tests: await markSourceReaders(report.tests, request, files), notes: [GUARDS_OFF] };
}

function listFileSuites(element: XmlElement): XmlElement[] {
  return element.tag === "testsuite" ? [element] : element.children.flatMap(listFileSuites);
}

function listResults(suite: XmlElement, parents: string[], file: TestFile): RecordOf<"result">[] {
  return suite.children.flatMap((child) => {
    const titles = [...parents, child.attributes.name ?? ""];
    if (child.tag === "testsuite") return listResults(child, titles, file);
    return child.tag === "testcase" ? toResult(child, titles, file) : [];
  });
}

function toResult({ attributes, children }: XmlElement, titles: string[], file: TestFile): RecordOf<"result"> {
  const name = titles.join(" > ");
  const result = { kind: "result", file: file.path, titles, isSuite: false } as const;
  const failure = children.find(({ tag }) => tag === "failure" || tag === "error");
  if (!failure) {
    // Bun reports an expected failure as a pass. Only the line that declares the test tells them apart.
    const isExpectedFailure = /\.failing(If)?\b/.test(file.lines[Number(attributes.line) - 1] ?? "");
    if (isExpectedFailure || children.some(({ tag }) => tag === "skipped")) return { ...result, outcome: "skipped" };
    return { ...result, outcome: file.log?.retried.has(name) ? "flaky" : "passed" };
  }
  const { type, message = "" } = failure.attributes;
  const printed = file.log?.errors.get(name)?.shift();
  const thrown = printed ?? { message, frames: [], foundNothing: false };
  // Bun drops the frame of a call that a function returns, as in `() => expect(a).toBe(b)`.
  const error = { ...thrown, frames: [...thrown.frames, `at ${file.path}:${attributes.line ?? 1}:1`] };
  // A hook that fails is reported as a test without a name or a line.
  const isHook = attributes.name === "(unnamed)" && attributes.line === undefined;
  return {
    ...result,
    outcome: "failed",
    error,
    failureType: failureType(type, printed?.message),
    ...(isHook && { titles: [] }),
  };
}

/** A test that fails without an error to show, as an unmet `.failing` does, has checked nothing. */
function failureType(type: string | undefined, printed: string | undefined): string | undefined {
  if (type === "TimeoutError") return "timeout";
  if (printed === undefined) return "misuse";
  return /snapshot creation is disabled/i.test(printed) ? "noSnapshot" : undefined;
}
