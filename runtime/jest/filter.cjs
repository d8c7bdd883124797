// Narrows the files that Jest has found to those that are wanted.
const { isWanted } = require("../javascript/run.cjs");
const Reporter = require("./reporter.cjs");

module.exports = function filter(paths) {
  const wanted = paths.filter(isWanted);
  // With nothing to run, Jest starts no reporter.
  if (wanted.length === 0) new Reporter().onRunComplete();
  return { filtered: filter.version < 30 ? wanted.map((test) => ({ test })) : wanted };
};
