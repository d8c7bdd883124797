import type { Tree } from "../runner.ts";

const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/**
 * Surefire fetches its provider only once it has a class to run, so this runs every class's nonexistent method. Code
 * that does not compile is for the tests to report.
 */
const MAVEN_FETCH =
  "-Dtest='*#noSuchTest' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false -Dmaven.compiler.failOnError=false";

interface Commands {
  command: string;
  setup: string;
}

/** Java does not look at $HOME, which is all that set-up and tests share in a sandbox. */
export function detectBuildTool({ paths }: Tree): Commands | undefined {
  if (paths.has("pom.xml")) return preferWrapper(paths, "mvn", mavenCommands);
  return GRADLE_FILES.some((name) => paths.has(name)) ? preferWrapper(paths, "gradle", gradleCommands) : undefined;
}

function mavenCommands(program: string): Commands {
  const maven = `${program} -B -Dmaven.repo.local="$HOME/.m2/repository"`;
  return { command: `${maven} test`, setup: `${maven} -q test ${MAVEN_FETCH}` };
}

function gradleCommands(program: string): Commands {
  const gradle = `${program} -g "$HOME/.gradle" --no-daemon --continue`;
  // Only the test task fetches all that tests need. It fails when no test matches, so that is not held against it.
  const fetch = `log=$(${gradle} test --tests NoSuchTest 2>&1) || case $log in *"Could not resolve"*) false ;; *"Execution failed for task"*) ;; *) false ;; esac`;
  return { command: `${gradle} --offline test`, setup: `{ ${fetch} || { echo "$log"; false; }; }` };
}

/** A wrapper script downloads the tool from a host of its own, which a network that allows only registries blocks. */
function preferWrapper(paths: Tree["paths"], tool: string, commandsFor: (program: string) => Commands): Commands {
  if (!paths.has(`${tool}w`)) return commandsFor(tool);
  const wrapper = `./${tool}w`;
  const { command, setup } = commandsFor(`$(${wrapper} -v >/dev/null 2>&1 && echo ${wrapper} || echo ${tool})`);
  const neither = `echo "${wrapper} cannot download or start its distribution, and ${tool} is not installed."`;
  return { command, setup: `{ command -v ${tool} || ${wrapper} -v || { ${neither}; false; }; } && ${setup}` };
}
