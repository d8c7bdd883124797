// What the JavaScript runners share: the settings of one run, and the folder where they leave what they see.
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const continueChainIf = require("./exit-code.cjs");

const folder = process.env.HEARSAY_RUN;
const { stringify } = JSON;

/** @type {{ root: string, only?: string[], skipsCheckers: boolean, watched: string[], nodeOptions: string, shims: string }} */
const settings = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));

const isWanted = (file) => settings.only?.includes(file) ?? true;

/** Whether a file is the project's, and not a dependency's. */
const isOwn = (file) => file.startsWith(`${settings.root}/`) && !file.includes("/node_modules/");

/** Records an event in a test's process, such as tampering. It is written at once, so that it survives a crash. */
const note = (entry) => appendFileSync(join(folder, `${process.pid}.notes`), `${stringify(entry)}\n`);

/** Adds a sentence to the proof's notes. */
const remark = (text) => note({ kind: "remark", text });

/** Ends a remark that says why. */
const GUARDS_OFF = "so the guards against replaced assertions and tests that read the source were off.";

let isClaimed = false;

/**
 * Returns the object that records results, to the first caller in a process only. Results stay in memory until the run
 * is over, so a run that is cut short leaves none, and tests find no file to append to.
 */
function claimReport() {
  if (isClaimed) return undefined;
  isClaimed = true;
  note({ kind: "tool" });
  let lines = "";
  let hasFailure = false;
  const add = (entry) => {
    lines += `${stringify(entry)}\n`;
  };
  add({ kind: "start", script: process.env.npm_lifecycle_event ?? "", at: Date.now() });
  return {
    file: (file) => add({ kind: "file", file }),
    result(result) {
      hasFailure ||= result.outcome === "failed";
      add({ kind: "result", ...result });
    },
    finish() {
      writeFileSync(join(folder, `${process.pid}.results`), lines);
      continueChainIf(() => hasFailure);
    },
  };
}

/** The programs that are started from here on run as they would without Hearsay. */
function stopPreloading(env = process.env) {
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replace(settings.nodeOptions, "").trim();
  if (env.NODE_OPTIONS === "") delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.replace(`${settings.shims}:`, "");
  delete env.HEARSAY_NODE_OPTIONS;
}

module.exports = Object.freeze({
  GUARDS_OFF,
  folder,
  settings,
  isWanted,
  isOwn,
  note,
  remark,
  claimReport,
  stopPreloading,
});
