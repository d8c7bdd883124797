// Loaded first in every Node process of the test command. It adapts whichever test tool the process turns out to run.
const { existsSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { relative } = require("node:path");
const { isMainThread } = require("node:worker_threads");
const TOOLS = require("./tools.cjs");

const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//;
const PACKAGE_MANAGER = /\/(npm|npx|pnpm|yarn|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

const script = process.argv[1] ?? "";
if (isMainThread && process.env.HEARSAY_RUN && !PACKAGE_MANAGER.test(script)) recognise();

function recognise() {
  const { settings, note } = require("./run.cjs");
  const nodeTest = require("../node/adapt.cjs");
  if (process.env.NODE_TEST_CONTEXT !== undefined) return nodeTest.onTestFile(script);

  const program = existsSync(script) ? realpathSync(script) : script;
  const packageName = program.match(PACKAGE)?.[1];
  if (script) note({ kind: "program", name: packageName ?? relative(settings.root, program) });
  if (require("./checkers.cjs")(packageName)) return;

  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    // nyc before version 15 starts Node with a script of its own, which then runs the real one as the main module.
    if (this.id === "." && file !== program) startTool(file);
    load.call(this, file);
    for (const { adapter, home } of findTools("library", file)) adapter.onLoad(this, home);
  };
  for (const [name, { global }] of Object.entries(TOOLS)) if (global) watchGlobal(global, name);
  if (startTool(program)) return;
  require("../vitest/adapt.cjs").onScript(program);
  nodeTest.onScript(script);
}

function startTool(program) {
  const [tool] = findTools("program", program);
  tool?.adapter.onStart(tool.home);
  return tool !== undefined;
}

function watchGlobal(variable, tool) {
  function set(value) {
    Object.defineProperty(globalThis, variable, { value, writable: true, enumerable: true });
    require(`../${tool}/adapt.cjs`).onGlobal();
  }
  Object.defineProperty(globalThis, variable, { set, configurable: true });
}

function findTools(pattern, file) {
  return Object.entries(TOOLS).flatMap(([name, patterns]) => {
    const home = patterns[pattern]?.exec(file)?.[1];
    return home ? { adapter: require(`../${name}/adapt.cjs`), home } : [];
  });
}
