const { fileURLToPath } = require("node:url");

/** The file of each of the `limit` frames that led to `callee`, innermost first. */
module.exports = function stackFiles(callee, limit) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: limit });
  const trace = {};
  Error.captureStackTrace(trace, callee);
  const { stack } = trace;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While another stack is being formatted, as when source-map-support reads a file, V8 gives only text.
  const names = Array.isArray(stack) ? stack.flatMap((site) => site.getFileName() || []) : [];
  return names.map((name) => (name.startsWith("file:") ? fileURLToPath(name) : name));
};
