const TEST_FOLDER = /(^|\/)(tests?|e2e|fixtures|goldens?|test[-_]?(utils?|helpers?|support|data)|__snapshots__)\//;
const TEST_MODULE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

export function isTestModule(path: string): boolean {
  return TEST_MODULE.test(path);
}

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || isTestModule(path) || /(^|\/)conftest\.py$/.test(path);
}
