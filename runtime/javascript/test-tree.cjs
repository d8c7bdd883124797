// Tape, uvu and node-tap are read into a tree of tests. Assertions are not results of their own, because they have
// no lasting names: one that is added would renumber the rest.

/**
 * `failure` is the first that the test met, as `{ error, failureType }`. `hasPassed` says that one of its own
 * assertions held.
 */
exports.newTest = (title, facts) => ({ title, subtests: [], isSkipped: false, hasPassed: false, ...facts });

/** A skipped assertion does get a result, so that skipping the one that fails cannot turn its test green. */
exports.skipAssertion = (test, title) => test.subtests.push(exports.newTest(title, { isSkipped: true }));

/** The results of a test's subtests, and then its own. */
exports.listResults = function listResults(file, test, parents = []) {
  const titles = [...parents, test.title];
  if (test.isSkipped) return [{ file, titles, outcome: "skipped" }];
  const inner = test.subtests.flatMap((subtest) => listResults(file, subtest, titles));
  const hasFailedInside = inner.some(({ outcome }) => outcome === "failed");
  const failure = test.failure ?? (hasFailedInside ? { failureType: "subtestsFailed" } : undefined);
  const ranNothing = !test.hasPassed && inner.length > 0 && inner.every(({ outcome }) => outcome === "skipped");
  return [...inner, { file, titles, outcome: failure ? "failed" : ranNothing ? "skipped" : "passed", ...failure }];
};
