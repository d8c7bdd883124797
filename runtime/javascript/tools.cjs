/**
 * How each tool is recognised. Its adapter is runtime/<name>/adapt.cjs. Each pattern captures the tool's folder.
 * - `program` matches the script of a process. The adapter's `onStart(home)` is called before that script runs.
 * - `library` matches a CommonJS file, whoever loads it. `onLoad(module, home)` is called once the file has run.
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
};
