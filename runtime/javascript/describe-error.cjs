const { stripVTControlCharacters } = require("node:util");

const text = (value, limit) =>
  typeof value === "string" ? stripVTControlCharacters(value.slice(0, limit)) : undefined;

/** What is needed to tell the cause of a failure, as plain data of bounded size. */
module.exports = function describeError(error, depth = 0) {
  if (typeof error !== "object" || error === null) return { message: String(error).slice(0, 2000) };
  const { name, code, message, stack, actual, expected } = error;
  return {
    name: text(name, 200),
    code: text(code, 200),
    message: text(message, 2000) ?? "",
    frames: text(stack, 1_000_000)
      ?.split("\n")
      .filter((line) => /^\s+at /.test(line))
      .slice(0, 50)
      .map((line) => line.slice(0, 1000)),
    actual: text(actual, 500),
    foundNothing: "actual" in error && (actual === undefined || (actual === "undefined" && expected !== undefined)),
    caught: depth === 0 && actual?.stack ? describeError(actual, 1) : undefined,
  };
};
