import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { isTestPath, listCheckoutFiles } from "../any-language.ts";
import { expandCommand } from "../expand-command.ts";
import type { Runner, RunRequest } from "../runner.ts";
import { detectBuildTool } from "./build-tools.ts";
import { noteStaleReports } from "./fresh-reports.ts";
import { readReport } from "./report.ts";
import { setupChanges } from "./setup-changes.ts";

/** One module's old failure must not keep the next from running. */
const MAVEN_OPTIONS = ["-Dmaven.test.failure.ignore=true", "-DtrimStackTrace=false"];
/** A build that thinks these are up to date would run an earlier commit's tests, or none. */
const REMOVE_OLD_TEST_OUTPUT = String.raw`find . -type d \( -path '*/target/test-classes' -o -path '*/build/test-results' \) -prune -exec rm -rf {} +`;
/** The word that starts Gradle, unless it only asks for the version. */
const STARTS_GRADLE = /(?<=^|[\s/])gradlew?\)?(?= +(?!-v\b)[-:\w])/g;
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

async function prepare(request: RunRequest): ReturnType<Runner["prepare"]> {
  const { command, root, env } = request;
  await noteStaleReports(request, await listCheckoutFiles(root));
  const compilesNothing = /\b(surefire|failsafe):/.test(command);
  const classes = await listClasses(request);
  const initScript = shellQuote(packageFile("runtime", "gradle", "init.gradle"));
  const withInitScript = command.replaceAll(STARTS_GRADLE, (word) => `${word} -I ${initScript}`);
  return {
    // Gradle prints compiler errors on stderr.
    command: `${compilesNothing ? "" : REMOVE_OLD_TEST_OUTPUT}\nexec 2>&1\n${withInitScript}`,
    env: {
      ...env,
      MAVEN_OPTS: [env.MAVEN_OPTS ?? "", ...MAVEN_OPTIONS, ...surefireFilter(classes, request)].join(" "),
      GRADLE_OPTS: `${env.GRADLE_OPTS ?? ""} -Dorg.gradle.caching=false -Dorg.gradle.daemon=false`,
      HEARSAY_CLASSES: classes.join(","),
    },
  };
}

/** The classes in `only`, or none when that could leave one of its tests out. */
async function listClasses({ root, only = [] }: RunRequest): Promise<string[]> {
  const classes: string[] = [];
  for (const file of only) {
    const declared = [...((await readUntrustedFile(root, file)) ?? "").matchAll(TOP_LEVEL_CLASS)];
    if (declared.length === 0) return [];
    classes.push(...declared.flatMap(([, name]) => name ?? []));
  }
  return classes;
}

function surefireFilter(classes: readonly string[], { only = [] }: RunRequest): string[] {
  // Failsafe's classes would run under Surefire too.
  if (classes.length === 0 || only.some((file) => /\/IT\w*\.\w+$|IT(Case)?\.\w+$/.test(file))) return [];
  return [`-Dtest=${classes.join(",")}`, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
}
