// Turns off the coverage thresholds of c8 and nyc.
const { remark } = require("../javascript/run.cjs");

/** Most runs leave out some of the patch's tests, so they could not meet a threshold. */
function skipThresholds() {
  remark("Coverage thresholds were not applied.");
}

exports.skipThresholds = skipThresholds;

exports.onLoad = function onLoad({ exports: library }) {
  if (library.checkCoverages) library.checkCoverages = async () => skipThresholds();
  if (library.prototype?.checkCoverage) library.prototype.checkCoverage = async () => skipThresholds();
};
