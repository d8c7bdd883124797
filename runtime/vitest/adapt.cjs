// Adds Hearsay's reporter to Vitest's command line. The reporter does the rest.
const { join } = require("node:path");
const changeFlags = require("../javascript/flags.cjs");
const { stopPreloading } = require("../javascript/run.cjs");

exports.onStart = function onStart() {
  // Makes Vitest refuse `.only`.
  process.env.CI = "true";
  stopPreloading();
  const hasReporter = process.argv.some((arg) => /^--reporters?\b/.test(arg));
  const reporters = [...(hasReporter ? [] : ["default"]), join(__dirname, "reporter.mjs")];
  changeFlags(
    ["--run", "--watch", "-w", "--bail"],
    ["--run", "--bail=0", ...reporters.map((name) => `--reporter=${name}`)],
  );
};
