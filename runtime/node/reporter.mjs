// A node:test reporter that records each test's result, and prints a short log.
import { resolve } from "node:path";
import run from "./run.cjs";

export default async function* report(events) {
  // Without `--test`, this process is the test file.
  let running = process.execArgv.includes("--test") ? undefined : process.argv[1];
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:stdout" && data.message.startsWith(run.FILE_MARKER)) {
      running = resolve(data.file);
      run.record({ kind: "file", file: running });
    } else if (type === "test:stdout" || type === "test:stderr") {
      yield data.message.endsWith("\n") ? data.message : `${data.message}\n`;
    } else if (type === "test:start") {
      titles.splice(data.nesting, titles.length, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const result = resultOf(type, data, running, titles);
      run.record(result);
      yield logLine(result);
    }
  }
  run.record({ kind: "end" });
}

function resultOf(type, { name, nesting, file, skip, todo, details }, running, titles) {
  const isFile = nesting === 0 && [file, running].includes(resolve(name));
  const isMarked = [skip, todo, details?.expectedFailure].some((mark) => mark !== undefined && mark !== false);
  const { error } = details ?? {};
  return {
    kind: "result",
    file: isFile ? resolve(name) : (running ?? file),
    titles: isFile ? [] : [...titles.slice(0, nesting), name],
    isSuite: details?.type === "suite",
    outcome: isMarked ? "skipped" : type === "test:pass" ? "passed" : "failed",
    failureType: error?.failureType,
    error: error && run.describeError(error.cause ?? error),
  };
}

function logLine({ file, titles, outcome, error }) {
  if (titles.length === 0 && outcome === "passed") return "";
  const detail = outcome === "failed" ? `${error?.message.trimEnd().replace(/^/gm, "    ")}\n` : "";
  return `${outcome} ${titles.join(" > ") || file}\n${detail}`;
}
