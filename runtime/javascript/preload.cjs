// Loaded first in every Node process of the test command. It acts only in that of Vitest, Jest or Mocha.
const { existsSync, realpathSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

/** Each captures the folder of the tool's package. */
const PROGRAMS = {
  vitest: /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/,
  jest: /^(.*\/jest(-cli)?)\/bin\/jest(\.js)?$/,
  mocha: /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/,
};

if (isMainThread && process.env.HEARSAY_RUN && process.argv[1]) {
  const { runner } = require("./run.cjs").settings;
  const program = existsSync(process.argv[1]) ? realpathSync(process.argv[1]) : process.argv[1];
  const home = program.match(PROGRAMS[runner])?.[1];
  if (home) require(`../${runner}/adapt.cjs`)(home);
}
