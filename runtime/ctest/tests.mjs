// Lists CTest's tests, each with the target that it runs and the file that it comes from.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";

const COMPILED = /\.(c|cc|cpp|cxx|m|mm|cu|f\d*)$/i;

export function listTests(args, project, { root, testFiles, wholeSuite }) {
  const targets = [...project.targets.values()];
  const programs = new Map(targets.filter(({ program }) => program).map((target) => [target.program, target]));
  const isOwn = (path) => project.tree === root || !path.startsWith(`${project.tree}/`);
  const known = new Set(testFiles.map((path) => resolve(root, path)).filter(isOwn));
  const inLibraries = new Set(targets.flatMap(({ program, files }) => (program ? [] : files)));
  const texts = new Map();
  const textOf = (file) => texts.get(file) ?? texts.set(file, readFileSync(file, "utf8")).get(file);

  /** A program may also compile the product's sources. One with no test among them is the product's own. */
  function testSourcesOf({ files }) {
    const compiled = files.filter((file) => COMPILED.test(file) && file.startsWith(`${root}/`) && isOwn(file));
    const conventional = compiled.filter((file) => known.has(file));
    const looksLikeTest = (file) =>
      /test/i.test(basename(file)) && !inLibraries.has(file) && /\bmain ?\(/.test(textOf(file));
    return conventional.length > 0 ? conventional : compiled.filter(looksLikeTest);
  }

  return withAllPrograms([...programs.keys()], () => showTests(args)).map(({ name, command = [], properties = [] }) => {
    const folder = properties.find((each) => each.name === "WORKING_DIRECTORY")?.value ?? project.tree;
    const paths = command.map((word) => resolve(folder, word));
    const target =
      paths.map((path) => programs.get(path)).find(Boolean) ??
      targets.find((each) => name.startsWith(`${each.name}_NOT_BUILT`));
    const compiled = target ? testSourcesOf(target) : [];
    const given = paths.filter((path) => known.has(path));
    const sources = compiled.length > 0 ? compiled : given;
    const candidates = sources.length > 1 ? sources.filter((file) => definesCase(textOf(file), command)) : sources;
    // A test that is handed a file of data changes with that file too.
    const isOfOneFile = candidates.length === 1 && compiled.length * given.length === 0;
    const file = isOfOneFile ? relative(root, candidates[0]) : wholeSuite;
    return { name, file, command, target, sources: sources.map((path) => relative(root, path)) };
  });
}

function showTests(args) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 };
  const { status, stdout } = spawnSync("ctest", [...args, "--show-only=json-v1"], options);
  if (status !== 0) process.exit(status ?? 1);
  return JSON.parse(stdout.slice(stdout.search(/^\{/m))).tests;
}

/** CTest leaves out a command whose program is missing, so an empty file stands in for each while `list` runs. */
function withAllPrograms(programs, list) {
  const missing = programs.filter((path) => !existsSync(path));
  for (const path of missing) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "", { mode: 0o755 });
    // Should this process be killed, the next build still replaces it.
    utimesSync(path, 1, 1);
  }
  const listed = list();
  for (const path of missing) rmSync(path);
  return listed;
}

/** Whether a source holds the one case that a command picks from a program of GoogleTest, Catch2 or doctest. */
function definesCase(text, [, filter = ""]) {
  const [, suite, name] = filter.match(/^--gtest_filter=(?:\w+\/)?(\w+)(?:\/\w+)?\.(\w+)(?:\/\w+)?$/) ?? [];
  if (suite) return new RegExp(`TEST\\w*\\(\\s*${suite},\\s*${name}\\s*\\)`).test(text);
  const title = filter.replace(/^--test-case=|^Scenario: /, "").replaceAll(/\\(.)/g, "$1");
  return title !== "" && text.includes(`(${JSON.stringify(title)}`);
}
