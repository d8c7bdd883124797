const callerOf = require("./caller.cjs");

/**
 * Reports each assignment to the named functions of `owner` as it happens, since it may be undone later. Returns a
 * check for other ways of change.
 */
module.exports = function guardFunctions(owner, label, names, report, cannotFail = () => false) {
  const checks = names.filter((name) => name in owner).map(guard);
  return () => {
    for (const check of checks) check();
  };

  function guard(name) {
    const action = `replaces ${name} of ${label}`;
    const enumerable = Object.keys(owner).includes(name);
    let current = owner[name];
    function set(value) {
      const isOnSubclass = Object.prototype.isPrototypeOf.call(owner, this);
      if (isOnSubclass)
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      else current = value;
      report({ action, by: callerOf(set), isCertain: cannotFail(name, value) });
    }
    Reflect.defineProperty(owner, name, { get: () => current, set, enumerable, configurable: true });
    return () => {
      if (owner[name] !== current) report({ action, isCertain: true });
    };
  }
};
