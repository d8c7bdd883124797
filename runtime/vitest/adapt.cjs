// Adds Hearsay's reporter to Vitest's command line, or to the options that a script gives it. The reporter does the rest.
const { readFileSync, statSync } = require("node:fs");
const Module = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const changeFlags = require("../javascript/flags.cjs");
const { settings, stopPreloading } = require("../javascript/run.cjs");

const REPORTER = join(__dirname, "reporter.mjs");

exports.onStart = function onStart() {
  enterVitest();
  const hasReporter = process.argv.some((arg) => /^--reporters?\b/.test(arg));
  const reporters = [...(hasReporter ? [] : ["default"]), REPORTER];
  changeFlags(["--run", "--watch", "-w"], ["--run", ...reporters.map((name) => `--reporter=${name}`)]);
  if (settings.only) changeFlags(["--coverage"], []);
};

/** A hook on imports costs a thread, so only a script that shows a sign of Vitest gets one. */
exports.onScript = function onScript(file) {
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
  if (text.includes("vitest/node")) Module.register(pathToFileURL(join(__dirname, "import-hook.mjs")));
};

/** The options for `startVitest` or `createVitest`. */
exports.adaptOptions = function adaptOptions(options = {}) {
  enterVitest();
  const key = options.reporter ? "reporter" : "reporters";
  return { ...options, run: true, watch: false, [key]: [options[key] ?? "default", REPORTER].flat() };
};

function enterVitest() {
  stopPreloading();
  // Makes Vitest refuse `.only`.
  process.env.CI = "true";
}
