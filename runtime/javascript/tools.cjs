/**
 * How each tool is recognised. Its adapter is runtime/<name>/adapt.cjs. Each pattern captures the tool's folder.
 * - `program` matches the script of a process. The adapter's `onStart(home)` is called before that script runs.
 * - `library` matches a CommonJS file, whoever loads it. `onLoad(module, home)` is called once the file has run.
 * - `global` names a variable that a library sets as it loads, even as an ES module. `onGlobal()` is then called.
 */
module.exports = {
  vitest: { program: /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/ },
  jest: { library: /^(.*\/jest-config)\/build\/index\.js$/ },
  mocha: {
    program: /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/,
    library: /^(.*\/node_modules\/mocha)\/lib\/mocha\.c?js$/,
  },
  tsd: { library: /^(.*\/node_modules\/tsd)\/dist\/lib\/compiler\.js$/ },
  coverage: { library: /^(.*\/node_modules\/(c8|nyc))\/(lib\/commands\/check-coverage|(?<=nyc\/)index)\.js$/ },
  ava: { program: /^(.*\/ava)\/(entrypoints\/cli\.m?js|cli\.js)$/ },
  tape: { program: /^(.*\/tape)\/bin\/tape$/, library: /^(.*\/node_modules\/tape)\/lib\/results\.js$/ },
  uvu: { library: /^(.*\/uvu)\/parse\/index\.js$/, global: "UVU_QUEUE" },
  "node-tap": { program: /^(.*\/tap)\/(bin\/run\.js|dist\/esm\/run\.mjs)$/ },
};
