// Loaded first in every Bun process of the test command. It acts only under `bun test`.
const { afterAll, expect } = require("bun:test");
const { existsSync, readdirSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

if (process.env.HEARSAY_RUN && isTestRun()) prepare();

function isTestRun() {
  try {
    afterAll(() => {});
    return true;
  } catch {
    return false;
  }
}

function prepare() {
  const { guardAssert, tryFalseClaims } = require("../javascript/guard-assertions.cjs");
  const { folder, settings, note } = require("../javascript/run.cjs");
  // A Bun that a test starts runs as it would without Hearsay.
  delete process.env.BUN_OPTIONS;
  const started = join(folder, `${process.pid}.started`);
  if (!existsSync(started) && !process.execArgv.includes("--test-worker")) {
    // Every `bun test` of the command writes its report to the same file.
    const earlier = readdirSync(folder).filter((name) => name.endsWith(".started")).length;
    if (existsSync(join(folder, "last.xml"))) renameSync(join(folder, "last.xml"), join(folder, `${earlier}.xml`));
    writeFileSync(started, "");
    console.error(`hearsay: bun test in ${process.cwd()}`);
  }
  if (settings.only) emptyOtherFiles(settings.only);

  const tampered = (facts) => note({ kind: "tampering", ...facts });
  const checkAssert = guardAssert(tampered);
  afterAll(() => {
    checkAssert();
    tryFalseClaims({ expect }, tampered);
  });
}

/** Bun's own filters cannot be set from the environment. */
function emptyOtherFiles(wanted) {
  const paths = wanted.map((path) => path.replace(/\W/g, "\\$&")).join("|");
  const filter = new RegExp(String.raw`^(?!(${paths})$).*[._](test|spec)\.[cm]?[jt]sx?$`);
  Bun.plugin({ name: "hearsay", setup: (build) => build.onLoad({ filter }, () => ({ contents: "", loader: "js" })) });
}
