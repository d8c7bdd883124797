import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { isTestPath, listCheckoutFiles } from "../any-language.ts";
import { expandCommand } from "../expand-command.ts";
import type { Runner, RunRequest, Tree } from "../runner.ts";
import { noteStaleReports } from "./fresh-reports.ts";
import { readReport } from "./report.ts";
import { setupChanges } from "./setup-changes.ts";

const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/** Surefire fetches its provider only once it has a class to run, so this runs every class's nonexistent method. */
const MAVEN_FETCH = "-Dtest='*#noSuchTest' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false";
/** One module's old failure must not keep the next from running. */
const MAVEN_OPTIONS = ["-Dmaven.test.failure.ignore=true", "-DtrimStackTrace=false"];
/** A build that thinks these are up to date would run an earlier commit's tests, or none. */
const REMOVE_OLD_TEST_OUTPUT = String.raw`find . -type d \( -path '*/target/test-classes' -o -path '*/build/test-results' \) -prune -exec rm -rf {} +`;
const TOP_LEVEL_CLASS = /^(?:[a-z]+ ){0,4}class (\w+)/gm;

/** JUnit XML, from Maven, Gradle or any command that writes it into the checkout. */
export const junitRunner: Runner = {
  name: "junit",
  toolchain: "any",
  defaultCommand: "mvn -B test",
  async detect(tree, configured) {
    if (!configured) return detectBuildTool(tree)?.command;
    return /\b(mvn[wd]?|gradlew?|phpunit)\b/.test(await expandCommand(tree, configured)) ? configured : undefined;
  },
  detectSetup: async (tree) => detectBuildTool(tree)?.setup,
  isTestPath,
  setupChanges,
  prepare,
  parse: readReport,
};

/** Java does not look at $HOME, which is all that set-up and tests share in a sandbox. */
function detectBuildTool({ paths }: Tree): { command: string; setup: string } | undefined {
  if (paths.has("pom.xml")) {
    const maven = `${paths.has("mvnw") ? "./mvnw" : "mvn"} -B -Dmaven.repo.local="$HOME/.m2/repository"`;
    return { command: `${maven} test`, setup: `${maven} -q test ${MAVEN_FETCH}` };
  }
  if (!GRADLE_FILES.some((name) => paths.has(name))) return undefined;
  const gradle = `${paths.has("gradlew") ? "./gradlew" : "gradle"} -g "$HOME/.gradle" --no-daemon --continue`;
  // Only a run of the tests fetches all that they need.
  return { command: `${gradle} --offline test`, setup: `${gradle} testClasses && { ${gradle} test || true; }` };
}

async function prepare(request: RunRequest): ReturnType<Runner["prepare"]> {
  const { command, root, env } = request;
  await noteStaleReports(request, await listCheckoutFiles(root));
  const compilesNothing = /\b(surefire|failsafe):/.test(command);
  return {
    // Gradle prints compiler errors on stderr.
    command: `${compilesNothing ? "" : REMOVE_OLD_TEST_OUTPUT}\nexec 2>&1\n${command}`,
    env: {
      ...env,
      MAVEN_OPTS: [env.MAVEN_OPTS ?? "", ...MAVEN_OPTIONS, ...(await buildSurefireFilter(request))].join(" "),
      GRADLE_OPTS: `${env.GRADLE_OPTS ?? ""} -Dorg.gradle.caching=false -Dorg.gradle.daemon=false`,
    },
  };
}

/** Surefire's filter for the classes in `only`, or none when it could leave one of them out. */
async function buildSurefireFilter({ root, only = [] }: RunRequest): Promise<string[]> {
  const classes: string[] = [];
  for (const file of only) {
    const declared = [...((await readUntrustedFile(root, file)) ?? "").matchAll(TOP_LEVEL_CLASS)];
    // Failsafe's classes would run under Surefire too.
    if (declared.length === 0 || /\/IT\w*\.\w+$|IT(Case)?\.\w+$/.test(file)) return [];
    classes.push(...declared.flatMap(([, name]) => name ?? []));
  }
  const filter = [`-Dtest=${classes.join(",")}`, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  return classes.length > 0 ? filter : [];
}
