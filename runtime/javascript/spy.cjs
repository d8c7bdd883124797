const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const callerOf = require("./caller.cjs");

/**
 * Calls `onCall` before each call of `owner[name]`. Finding the caller is slow, so `caller` is a function to call if
 * needed.
 */
exports.spy = function spy(owner, name, onCall) {
  const original = owner[name];
  if (typeof original !== "function") return;
  function apply(target, self, args) {
    onCall({ args, self, original, caller: () => callerOf(apply) });
    return Reflect.apply(target, self, args);
  }
  owner[name] = new Proxy(original, { apply });
};

/** The absolute path that an argument of node:fs names. */
exports.pathOf = function pathOf(path) {
  if (path?.protocol === "file:") return fileURLToPath(path.href);
  return typeof path === "string" || Buffer.isBuffer(path) ? resolve(String(path)) : undefined;
};
