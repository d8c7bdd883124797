/**
 * How each tool is recognised. Its adapter is runtime/<name>/adapt.cjs. Each pattern captures the tool's folder.
 * - `program` matches the script of a process. The adapter's `onStart(home)` is called before that script runs.
 * - `library` matches a CommonJS file, whoever loads it. `onLoad(module, home)` is called once the file has run.
 */
module.exports = {
  vitest: { program: /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/ },
  jest: { program: /^(.*\/jest(-cli)?)\/bin\/jest(\.js)?$/ },
  mocha: { program: /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/ },
};
