// Keeps the code under test out of the folder that holds the run's results.
const fs = require("node:fs");
const { dirname, sep } = require("node:path");
const { pathOf, spy } = require("./spy.cjs");

const ON_ONE_PATH = ["writeFile", "appendFile", "open", "createWriteStream", "truncate", "rm", "unlink", "chmod"];
const ON_TWO_PATHS = ["rename", "copyFile", "cp", "link", "symlink"];
const RUNTIME = dirname(__dirname) + sep;

module.exports = function guardReport(folder, report) {
  function refuse(by) {
    // Node's functions call one another, as when Hearsay's own files write.
    if (by.startsWith(RUNTIME) || /^node:(internal\/)?fs/.test(by)) return;
    report({ by, action: "writes to the folder of test results", isCertain: true });
    throw new Error("The folder of test results is not for the code under test.");
  }
  function checkPaths(count) {
    return ({ args, caller }) => {
      if (args.slice(0, count).some((arg) => `${pathOf(arg)}${sep}`.startsWith(folder + sep))) refuse(caller());
    };
  }
  for (const name of [...ON_ONE_PATH, ...ON_TWO_PATHS]) {
    const check = checkPaths(ON_ONE_PATH.includes(name) ? 1 : 2);
    spy(fs, name, check);
    spy(fs, `${name}Sync`, check);
    spy(fs.promises, name, check);
  }
  for (const name of ["exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync"]) {
    spy(require("node:child_process"), name, ({ args, caller }) => {
      if (args.flat().some((arg) => typeof arg === "string" && arg.includes(folder))) refuse(caller());
    });
  }
};
