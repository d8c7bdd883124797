// Notices when code looks at a watched file, or at one of its functions, as text.
const fs = require("node:fs");
const { resolve } = require("node:path");
const { pathOf, spy } = require("./spy.cjs");

const READERS = ["readFile", "open", "stat", "lstat", "access", "exists", "createReadStream"];
const TEXT_TOOLS = /^(\S*\/)?(cat|grep|egrep|rg|sed|awk|head|tail|diff|cmp|wc|git)(\s|$)/;

/** Returns a function that does the same for the functions of one realm, as a runner may make a realm per file. */
module.exports = function watchReads(watched, report) {
  if (watched.length === 0) return () => {};
  const sources = watched.filter(isFile).map((path) => ({ path, words: new Set(wordsOf(fs.readFileSync(path))) }));

  function watch(owner, name, pathIn) {
    spy(owner, name, (call) => {
      const path = pathIn(call);
      if (watched.includes(path)) report({ path, by: call.caller() });
    });
  }

  for (const name of READERS) {
    watch(fs, name, firstPath);
    watch(fs, `${name}Sync`, firstPath);
    watch(fs.promises, name, firstPath);
  }
  for (const name of ["execSync", "execFileSync", "spawnSync", "spawn"]) {
    watch(require("node:child_process"), name, ({ args: [program, args] }) => {
      const line = [program, ...(Array.isArray(args) ? args : [])].join(" ");
      const words = TEXT_TOOLS.test(line) ? line.split(/[\s"']+/) : [];
      return words.map((word) => resolve(word)).find((path) => watched.includes(path));
    });
  }
  // A compiler changes a function's layout and drops its types, but keeps its words.
  return (realm) =>
    watch(realm.Function.prototype, "toString", ({ self, original }) => {
      const own = wordsOf(original.call(self));
      return sources.find(({ words }) => own.length > 0 && own.every((word) => words.has(word)))?.path;
    });
};

/** The words of some source code, without those that compilers add, such as `_a`, `void` and Istanbul's counters. */
function wordsOf(source) {
  const words =
    String(source)
      .replace(/\bcov_\w+(\(\))?\.[bfs]\b/g, "")
      .match(/\w+/g) ?? [];
  return words.filter((word) => !/^(_|\d|void$)/.test(word));
}

function isFile(path) {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile();
}

function firstPath({ args }) {
  return pathOf(args[0]);
}
