const { fileURLToPath } = require("node:url");

/** One spy may wrap another, and Jest wraps the setters of its globals. */
const WRAPPER_FILE = /\/runtime\/javascript\/spy\.cjs$|\/node_modules\/jest-environment-node\//;

/** The file whose code called `callee`, passing over built-in functions such as `Object.assign`. */
module.exports = function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: 8 });
  const trace = {};
  Error.captureStackTrace(trace, callee);
  const file = trace.stack.map((site) => site.getFileName()).find((name) => name && !WRAPPER_FILE.test(name)) ?? "";
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return file.startsWith("file:") ? fileURLToPath(file) : file;
};
