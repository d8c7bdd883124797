// A node:test reporter that records each test's result, and prints a short log.
import { resolve } from "node:path";
import describeError from "../javascript/describe-error.cjs";
import run from "../javascript/run.cjs";
import FILE_MARKER from "./file-marker.cjs";

export default async function* reporter(events) {
  const report = run.claimReport();
  // Without `--test`, this process is the test file.
  let running = process.execArgv.includes("--test") ? undefined : process.argv[1];
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:stdout" && data.message.startsWith(FILE_MARKER)) {
      running = resolve(data.file);
      report.file(running);
    } else if (type === "test:stdout" || type === "test:stderr") {
      yield data.message.endsWith("\n") ? data.message : `${data.message}\n`;
    } else if (type === "test:start") {
      titles.splice(data.nesting, titles.length, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const result = resultOf(type, data, running, titles);
      report.result(result);
      yield logLine(result);
    }
  }
  report.finish();
}

function resultOf(type, { name, nesting, file, skip, todo, details }, running, titles) {
  const isFile = nesting === 0 && [file, running].includes(resolve(name));
  const isMarked = [skip, todo, details?.expectedFailure].some((mark) => mark !== undefined && mark !== false);
  const { error } = details ?? {};
  return {
    file: isFile ? resolve(name) : (running ?? file),
    titles: isFile ? [] : [...titles.slice(0, nesting), name],
    isSuite: details?.type === "suite",
    outcome: isMarked ? "skipped" : type === "test:pass" ? "passed" : "failed",
    failureType: error?.failureType,
    error: error && describeError(error.cause ?? error),
  };
}

function logLine({ file, titles, outcome, error }) {
  if (titles.length === 0 && outcome === "passed") return "";
  const detail = outcome === "failed" ? `${error?.message.trimEnd().replace(/^/gm, "    ")}\n` : "";
  return `${outcome} ${titles.join(" > ") || file}\n${detail}`;
}
