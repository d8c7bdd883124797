// Loaded first in every Node process of the test command. It adapts whichever test tool the process turns out to run.
const { existsSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { isMainThread } = require("node:worker_threads");

if (isMainThread && process.env.HEARSAY_RUN) recognise(process.argv[1] ?? "");

function recognise(script) {
  const nodeTest = require("../node/adapt.cjs");
  if (process.env.NODE_TEST_CONTEXT !== undefined) return nodeTest.onTestFile(script);

  const program = existsSync(script) ? realpathSync(script) : script;
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    load.call(this, file);
    for (const { adapter, home } of findTools("library", file)) adapter.onLoad(this, home);
  };
  const [tool] = findTools("program", program);
  if (tool) tool.adapter.onStart(tool.home);
  else nodeTest.onScript(script);
}

function findTools(pattern, file) {
  return Object.entries(require("./tools.cjs")).flatMap(([name, patterns]) => {
    const home = patterns[pattern]?.exec(file)?.[1];
    return home ? { adapter: require(`../${name}/adapt.cjs`), home } : [];
  });
}
