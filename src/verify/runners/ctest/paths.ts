import { isTestPath as isConventionalTestPath } from "../any-language.ts";

export const C_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|ipp|inl|m|mm|cu)$/;
const TEST_FOLDER = /(^|\/)(unit[-_]?tests?|testsuite)\//i;
const TEST_NAME = /(^|\/)(tests?[-_]|[Tt]est[A-Z])[^/]*$|(Tests?|unittests?)\.\w+$/;
/** A program such as `xmltest.cpp` at the root. In a folder, `backtest.cpp` and `selftest.c` are the product's. */
const TEST_PROGRAM = /^\w+(?<!la|fas|con|at)tests?\.(c|cc|cpp|cxx)$/;

export function isCMakeFile(path: string): boolean {
  return /(^|\/)CMakeLists\.txt$|\.cmake$/.test(path);
}

export function isTestPath(path: string): boolean {
  const isNamedSo = [TEST_FOLDER, TEST_NAME, TEST_PROGRAM].some((pattern) => pattern.test(path));
  return isConventionalTestPath(path) || (C_FILE.test(path) && isNamedSo);
}
