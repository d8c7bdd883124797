// Builds the project, runs `ctest` with the project's own arguments, narrowed, and writes down what happened.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, configure, findBuildErrors, findBuildTree, readProject } from "./build.mjs";
import { listTests } from "./tests.mjs";

/** These would hide a failure, or the list of failures. */
const DROPPED = /^(--stop-on-failure|--rerun-failed|-Q|--quiet|--repeat|(until-pass|after-timeout|until-fail):\d+)$/;
/** CMake cannot compile a regular expression that is much longer. */
const MAX_FILTER_LENGTH = 20_000;
const OUTPUT_BYTES = "1000000";
const NO_RESULTS = "<testsuite/>";

const [scratch, ...argv] = process.argv.slice(2);
const settings = JSON.parse(readFileSync(join(scratch, "settings.json"), "utf8"));
const { only } = settings;
const args = argv.filter((word) => !DROPPED.test(word));
const valueAfter = (flag) => args.find((_, index) => flag.test(args[index - 1] ?? ""));

const tree = findBuildTree(findTestFolder());
if (!tree) {
  console.error("ctest was not started in a CMake build tree. Configure one in checks.setup, with `cmake -B`.");
  process.exit(1);
}
const configureErrors = configure(tree);
if (configureErrors && !only) process.exit(1);
const launch = configureErrors
  ? { tests: [], unbuilt: [{ sources: only, errors: configureErrors }], xml: NO_RESULTS, output: "" }
  : buildAndTest(readProject(tree, valueAfter(/^(-C|--build-config)$/)));
if (launch.unbuilt.length > 0) process.exitCode = 1;
appendFileSync(join(scratch, "launches.jsonl"), `${JSON.stringify(launch)}\n`);

function findTestFolder() {
  if (!args.some((word) => word.startsWith("--preset"))) return resolve(valueAfter(/^--test-dir$/) ?? ".");
  const { stdout } = spawnSync("ctest", [...args, "-N"], { encoding: "utf8" });
  return stdout.match(/^Test project (.*)/m)?.[1] ?? process.cwd();
}

/** A narrowed run builds everything too, since a test may start any of the project's programs. */
function buildAndTest(project) {
  const isBuilt = !build(project);
  const listChosen = () => listTests(args, project, settings).filter(isChosen);
  let tests = listChosen();
  // Some projects leave their tests out of the default build.
  const targets = [...new Set(tests.flatMap(({ target }) => target ?? []))];
  const isComplete = isBuilt && (targets.length === 0 || !build(project, targets));
  const failed = isComplete ? [] : targets.filter((target) => findBuildErrors(project, target));
  if (tests.some(({ name }) => name.includes("_NOT_BUILT"))) tests = listChosen();

  const runnable = tests.filter(({ target }) => !target?.errors);
  const ran = runnable.length > 0 ? runTests(runnable, only || failed.length > 0) : { xml: NO_RESULTS, output: "" };
  if (!isComplete) process.exitCode = 1;
  return {
    ...ran,
    tests: tests.map(({ target, ...test }) => ({ ...test, buildErrors: target?.errors })),
    unbuilt: failed.map((target) => ({
      ...tests.find((test) => test.target === target),
      target: undefined,
      errors: target.errors,
    })),
  };
}

function isChosen({ file, sources }) {
  return !only || only.includes(file) || (file === settings.wholeSuite && sources.some((each) => only.includes(each)));
}

function runTests(tests, isNarrowed) {
  const report = join(scratch, "ctest.xml");
  const filter = `^(${tests.map(({ name }) => name.replaceAll(/[\\^$.|?*+()[\]]/g, "\\$&")).join("|")})$`;
  const narrowing = isNarrowed && filter.length <= MAX_FILTER_LENGTH ? ["-R", filter] : [];
  const sizes = ["--test-output-size-passed", OUTPUT_BYTES, "--test-output-size-failed", OUTPUT_BYTES];
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 };
  rmSync(report, { force: true });
  const ran = spawnSync(
    "ctest",
    [...args, ...narrowing, ...sizes, "--output-on-failure", "--output-junit", report],
    options,
  );
  console.log(ran.stdout);
  process.exitCode = ran.status ?? 1;
  if (existsSync(report)) return { xml: readFileSync(report, "utf8"), output: ran.stdout };
  console.error("ctest wrote no report. Hearsay needs CMake 3.21 or later.");
  process.exit(1);
}
