import { isTestPath as isConventionalTestPath } from "../any-language.ts";

export const C_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|ipp|inl|m|mm|cu)$/;
const TEST_FOLDER = /(^|\/)(unit[-_]?tests?|testsuite)\//i;
/** `xmltest.cpp` is a test, and `fastest.c` and `attest.c` are not. */
const TEST_NAME = /(^|\/)(tests?[-_]|[Tt]est[A-Z])[^/]*$|(T|(?<!la|fas|grea|shor|con|\bat|pro)t)ests?\.\w+$/;

export function isCMakeFile(path: string): boolean {
  return /(^|\/)CMakeLists\.txt$|\.cmake$/.test(path);
}

export function isTestPath(path: string): boolean {
  return isConventionalTestPath(path) || (C_FILE.test(path) && (TEST_FOLDER.test(path) || TEST_NAME.test(path)));
}
