import { stripVTControlCharacters } from "node:util";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { guessCause, isTestPath, listCheckoutFiles, markSourceReaders } from "../any-language.ts";
import { type Cause, type Failure, type Report, type RunRequest, type TestResult, WHOLE_SUITE } from "../runner.ts";
import { isComplete, type Point, parseStreams, type Stream } from "./streams.ts";

export const STDERR = "stderr";
const MAX_MESSAGE_LENGTH = 4000;

type Result = Omit<TestResult, "file">;
type Explain = (point: Point) => Failure;

export async function readReport(request: RunRequest, stdout: string): Promise<Report | undefined> {
  const portable = (text = ""): string => stripVTControlCharacters(text).replaceAll(`${request.root}/`, "");
  const files = await listCheckoutFiles(request.root);
  const isTestFile = (path: string): boolean => files.has(path) && isTestPath(path);
  const stderr = portable(await readUntrustedFile(request.scratch, STDERR));
  const streams = parseStreams(portable(stdout), isTestFile);
  const report: Report = { files: [], tests: [], fileErrors: new Map(), tampering: [] };

  for (const stream of streams.length > 0 ? streams : [{ points: [], noise: [] }]) {
    const { file = WHOLE_SUITE, points } = stream;
    const noise = `${stream.noise.join("\n")}\n${stderr}`.trim();
    const causeFromNoise = guessCause(noise, files);
    // A shell test says only "not ok". That it called something absent is on stderr.
    const explain: Explain = ({ diagnostics }) => {
      const text = diagnostics.join("\n");
      const cause = guessCause(text, files) ?? (causeFromNoise === "missing" ? causeFromNoise : "assertion");
      return { cause, message: (text || noise).slice(0, MAX_MESSAGE_LENGTH) };
    };
    if (points.length === 0) report.files.push(file);
    for (const point of points) {
      if (isTestFile(point.title)) addScript(report, point, explain);
      else addResults(report, file, flattenPoint(point, explain));
    }
    if (isComplete(stream)) continue;
    // An incomplete run with no sign of why it stopped may have exited early on purpose, so it gives no report at all.
    if (!causeFromNoise && !stream.bailOut && !stream.file && points.every(({ ok }) => ok)) return undefined;
    report.fileErrors.set(file, incompleteStreamFailure(stream, causeFromNoise, noise));
  }
  return { ...report, files: [...new Set(report.files)], tests: await markSourceReaders(report.tests, request, files) };
}

function addResults(report: Report, file: string, results: readonly Result[]): void {
  report.files.push(file);
  for (const result of results) report.tests.push({ ...result, file });
}

/** A harness reports each script as one test. That point is not counted as a pass: only the tests inside it are. */
function addScript(report: Report, point: Point, explain: Explain): void {
  const results = flattenPoint({ ...point, title: "" }, explain);
  const own = results.pop();
  addResults(report, point.title, results);
  if (own?.failure && !results.some(({ failure }) => failure)) report.fileErrors.set(point.title, own.failure);
}

/** A point's subtests, and then the point itself. */
function flattenPoint(point: Point, explain: Explain): Result[] {
  const { title, ok, isSkipped, subtests } = point;
  const inner = (subtests?.points ?? [])
    .flatMap((each) => flattenPoint(each, explain))
    .map((result) => ({ ...result, name: title ? `${title} > ${result.name}` : result.name }));
  const name = title || "(unnamed)";
  if (isSkipped) return [...inner, { name }].map((each) => ({ name: each.name, outcome: "skipped" }));

  const failure =
    inner.find((each) => each.failure)?.failure ??
    (ok ? undefined : explain(point)) ??
    (subtests && !isComplete(subtests) ? incompleteStreamFailure(subtests, undefined, "") : undefined);
  const ranNothing = subtests && inner.every(({ outcome }) => outcome === "skipped");
  if (failure) return [...inner, { name, outcome: "failed", failure }];
  return [...inner, { name, outcome: ranNothing ? "skipped" : "passed" }];
}

function incompleteStreamFailure({ plan, points, bailOut }: Stream, cause: Cause | undefined, noise: string): Failure {
  const count = plan ? `It planned ${plan.count} tests and ran ${points.length}.` : "It ended without a plan.";
  return { cause: cause ?? "unfinished", message: `${bailOut ?? count}\n${noise}`.trim().slice(0, MAX_MESSAGE_LENGTH) };
}
