import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { readLaunches } from "../compiled/launcher.ts";
import { parseXml, type XmlElement } from "../junit/xml.ts";
import { type Report, type RunRequest, type TestResult, WHOLE_SUITE } from "../runner.ts";
import { buildFailure, findEnding, testFailure } from "./causes.ts";
import { findNamedFile, findTampering } from "./sources.ts";

/** What gtest_discover_tests and its kin register in place of the tests of a program that is not there. */
const PLACEHOLDER = /_NOT_BUILT(-\w+)?$/;
/** These frameworks exit with 0 when they have skipped every case, or were cut off. */
const RAN_NOTHING = /^\[ {2}PASSED {2}\] 0 tests|^\[ RUN {6}\](?![\s\S]*^\[=+\] \d+ tests? from)/m;

const Test = z.object({
  name: z.string(),
  file: z.string(),
  command: z.array(z.string()),
  /** The test sources of the program that it runs. */
  sources: z.array(z.string()),
  buildErrors: z.string().optional(),
});
type Test = z.infer<typeof Test>;

const Launch = z.object({
  tests: z.array(Test),
  /** The programs of tests that could not be built. */
  unbuilt: z.array(z.object({ sources: z.array(z.string()), errors: z.string() })),
  xml: z.string(),
  output: z.string(),
});

export async function readReport(request: RunRequest): Promise<Report | undefined> {
  const launches = await readLaunches(request.scratch, Launch);
  if (!launches) return undefined;
  const portable = (text: string): string => stripVTControlCharacters(text).replaceAll(`${request.root}/`, "");
  const report: Report = { files: [], tests: [], fileErrors: new Map(), tampering: await findTampering(request) };
  const files = new Set([WHOLE_SUITE]);
  for (const { tests, unbuilt, xml, output } of launches) {
    const document = await parseXml(portable(xml));
    if (!document) return undefined;
    for (const { sources, errors } of unbuilt) {
      for (const file of sources) report.fileErrors.set(file, buildFailure(portable(errors)));
    }
    // Tests in different folders may share a name. One that passes must not stand for one that fails.
    const failedLast = [
      ...document.children,
      ...document.children.filter(({ attributes }) => attributes.status === "fail"),
    ];
    const cases = new Map(failedLast.map((element) => [element.attributes.name, element]));
    for (const test of tests.filter(({ name }) => !PLACEHOLDER.test(name))) {
      for (const file of [test.file, ...test.sources]) files.add(file);
      const { name, file, buildErrors } = test;
      const element = cases.get(portable(name));
      if (buildErrors)
        report.tests.push({ name, file, outcome: "failed", failure: buildFailure(portable(buildErrors)) });
      else if (element) report.tests.push(await toTestResult(test, element, portable(output), request));
    }
  }
  return { ...report, files: [...new Set([...files, ...report.fileErrors.keys()])] };
}

async function toTestResult(test: Test, element: XmlElement, output: string, request: RunRequest): Promise<TestResult> {
  const { root, watched, lacking = [] } = request;
  const { name = "", status } = element.attributes;
  const { file } = test;
  const printed = element.children.find(({ tag }) => tag === "system-out")?.text ?? "";
  if (status === "run") return { name, file, outcome: RAN_NOTHING.test(printed) ? "skipped" : "passed" };
  if (status !== "fail") return { name, file, outcome: "skipped" };
  const absent = await findNamedFile(root, test, lacking);
  if (absent)
    return { name, file, outcome: "failed", failure: { cause: "missing", message: `${absent} does not exist` } };
  const failure = testFailure(findEnding(name, output), printed);
  return { name, file, outcome: "failed", failure, readSource: await findNamedFile(root, test, watched) };
}
