// Adds reporting and narrowing to Jest's command line.
const { join } = require("node:path");
const changeFlags = require("../javascript/flags.cjs");
const { settings, stopPreloading } = require("../javascript/run.cjs");

exports.onStart = function onStart(home) {
  stopPreloading();
  require("./filter.cjs").version = Number.parseInt(require(join(home, "package.json")).version, 10);
  const has = (flag) => process.argv.some((arg) => arg.split("=")[0] === flag);
  changeFlags(
    ["--ci", "-u", "--updateSnapshot", "--update-snapshot", "--watch", "--watchAll", "--bail", "-b"],
    [
      "--ci",
      "--bail=0",
      ...(has("--filter") ? [] : [`--filter=${join(__dirname, "filter.cjs")}`]),
      ...(settings.only && !has("--passWithNoTests") ? ["--passWithNoTests"] : []),
      ...(has("--reporters") ? [] : ["--reporters=default"]),
      `--reporters=${join(__dirname, "reporter.cjs")}`,
    ],
  );
};
