// Adds Hearsay's reporter to Vitest's command line. The reporter does the rest.
const { join } = require("node:path");
const changeFlags = require("../javascript/flags.cjs");
const { stopPreloading } = require("../javascript/run.cjs");

module.exports = function adapt() {
  stopPreloading();
  const hasReporter = process.argv.some((arg) => /^--reporters?\b/.test(arg));
  const reporters = [...(hasReporter ? [] : ["default"]), join(__dirname, "reporter.mjs")];
  changeFlags(
    ["--run", "--watch", "-w", "--bail"],
    ["--run", "--bail=0", ...reporters.map((name) => `--reporter=${name}`)],
  );
};
