// What the other files here share: the settings of one run, and the folder where they leave what they see.
const { appendFileSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const folder = process.env.HEARSAY_RUN;
const { stringify } = JSON;

/** @type {{ root: string, only?: string[], watched: string[], nodeOptions: string, shims: string }} */
exports.settings = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));

/** Printed by each test file's process, because events name the file that declared a test, which may be a helper. */
exports.FILE_MARKER = "hearsay: running ";

/** Written at once, so that nothing is lost when the process dies. */
exports.record = (entry) => appendFileSync(join(folder, `${process.pid}.jsonl`), `${stringify(entry)}\n`);

const text = (value, limit) => (typeof value === "string" ? value.slice(0, limit) : undefined);

exports.describeError = function describeError(error, depth = 0) {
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
    foundNothing: "actual" in error && (actual === undefined || (actual === "undefined" && expected !== undefined)),
    caught: depth === 0 && actual?.stack ? describeError(actual, 1) : undefined,
  };
};
