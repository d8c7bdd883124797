const stackFiles = require("./stack-files.cjs");

/** One spy may wrap another, and Jest wraps the setters of its globals. */
const WRAPPER_FILE = /\/runtime\/javascript\/spy\.cjs$|\/node_modules\/jest-environment-node\//;

/** The file whose code called `callee`, passing over built-in functions such as `Object.assign`. */
module.exports = function callerOf(callee) {
  return stackFiles(callee, 8).find((file) => !WRAPPER_FILE.test(file)) ?? "";
};
