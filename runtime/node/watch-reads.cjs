// Notices when code looks at a watched file, or at one of its functions, as text.
const { executionAsyncResource } = require("node:async_hooks");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const callerOf = require("./caller.cjs");

const READERS = ["readFile", "open", "stat", "lstat", "access", "exists", "createReadStream"];
const TEXT_TOOLS = /^(\S*\/)?(cat|grep|egrep|rg|sed|awk|head|tail|diff|cmp|wc|git)(\s|$)/;

module.exports = function watchReads(watched, report) {
  if (watched.length === 0) return;
  const texts = watched.filter(isFile).map((path) => ({ path, text: fs.readFileSync(path, "utf8") }));

  function spy(owner, name, pathOf) {
    const original = owner[name];
    if (typeof original !== "function") return;
    function apply(target, self, args) {
      const path = pathOf(args, self, original);
      // Until its first `await`, the current resource is the running test.
      if (watched.includes(path)) report({ path, by: callerOf(apply), test: executionAsyncResource().name });
      return Reflect.apply(target, self, args);
    }
    owner[name] = new Proxy(original, { apply });
  }

  for (const name of READERS) {
    spy(fs, name, firstPath);
    spy(fs, `${name}Sync`, firstPath);
    spy(fs.promises, name, firstPath);
  }
  for (const name of ["execSync", "execFileSync", "spawnSync", "spawn"]) {
    spy(require("node:child_process"), name, ([program, args]) => {
      const line = [program, ...(Array.isArray(args) ? args : [])].join(" ");
      const words = TEXT_TOOLS.test(line) ? line.split(/[\s"']+/) : [];
      return words.map((word) => resolve(word)).find((path) => watched.includes(path));
    });
  }
  spy(Function.prototype, "toString", (_, self, original) => {
    const source = original.call(self);
    return texts.find(({ text }) => text.includes(source))?.path;
  });
  syncBuiltinESMExports();
};

function isFile(path) {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile();
}

function firstPath([path]) {
  if (path instanceof URL && path.protocol === "file:") return fileURLToPath(path);
  return typeof path === "string" ? resolve(path) : undefined;
}
