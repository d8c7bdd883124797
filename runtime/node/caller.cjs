const { fileURLToPath } = require("node:url");

/** The file whose code called `callee`, passing over built-in functions such as `Object.assign`. */
module.exports = function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: 5 });
  const trace = {};
  Error.captureStackTrace(trace, callee);
  const file = trace.stack.map((site) => site.getFileName()).find(Boolean) ?? "";
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return file.startsWith("file:") ? fileURLToPath(file) : file;
};
