const TEST_FOLDER = /(^|\/)(tests|test[-_]?data|fixtures|goldens?)\//;
const TEST_FILE = /(^|\/)(tests|\w+_tests?|test_?(utils?|helpers?|support))\.rs$|\.snap$/;

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** Integration tests share the helper modules in their folder. */
export function sharesBuild(one: string, other: string): boolean {
  const [folder, otherFolder] = [one, other].map((path) => path.match(/^(.*\/)?tests\/(?=.*\.rs$)/)?.[0]);
  return folder !== undefined && folder === otherFolder;
}
