const { resolve } = require("node:path");
const describeError = require("../javascript/describe-error.cjs");
const FILE_MARKER = require("./file-marker.cjs");

/**
 * Returns a function that records one event of node:test, and gives its text for the log. `running` is the test file,
 * where that is this process's own script.
 */
module.exports = function recordEvents(report, running) {
  const titles = [];
  return (type, data) => {
    if (type === "test:stdout" && data.message.startsWith(FILE_MARKER)) {
      running = resolve(data.file);
      report.file(running);
    } else if (type === "test:stdout" || type === "test:stderr") {
      return data.message.endsWith("\n") ? data.message : `${data.message}\n`;
    } else if (type === "test:start") {
      titles.splice(data.nesting, titles.length, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const result = resultOf(type, data, running, titles);
      report.result(result);
      return logLine(result);
    }
    return "";
  };
};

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
