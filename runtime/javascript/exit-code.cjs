// Lets a step of a chain, such as `lint && test`, end well although it failed, so that the later steps still run.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

/** The command's wrapper fails in the end if this file exists. */
const MARKER = join(process.env.HEARSAY_RUN, "failed");

let isRecorded = () => false;

function settle(code) {
  if (!code || !isRecorded()) return code;
  writeFileSync(MARKER, "");
  return 0;
}

// Tools set their code in listeners for "exit", so this has to come after them all.
const { emit, reallyExit } = process;
process.emit = function (event, ...args) {
  const result = emit.call(this, event, ...args);
  if (event === "exit" && process.exitCode) process.exitCode = settle(process.exitCode);
  return result;
};
process.reallyExit = (code) => reallyExit.call(process, settle(code));

/** If this process fails, it exits with 0 so long as `check` says that the failure is on record. */
module.exports = function continueChainIf(check) {
  isRecorded = check;
};
