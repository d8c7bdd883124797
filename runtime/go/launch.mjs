// Runs `go test` with the project's own arguments, narrowed and as JSON, and writes down each package's events.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Overlay } from "./overlay.mjs";

const SWITCHES =
  /^(a|n|x|v|race|msan|asan|work|cover|short|failfast|fullpath|json|trimpath|benchmem|buildvcs|modcacherw|linkshared|artifacts)$/;
const LISTING_FLAGS = /^(tags|mod|modfile|overlay|race)$/;
const RESTARTS = 20;

const [scratch, ...argv] = process.argv.slice(2);
const { only, declarations = {} } = JSON.parse(readFileSync(join(scratch, "settings.json"), "utf8"));
if (argv[0] === "-C") process.chdir(argv.splice(0, 2)[1]);
const { flags, patterns, passedOn } = readArguments(argv.slice(1));

const packages = listPackages().filter(({ dir }) => !only || only[dir]);
// Files that are named on the command line make a package that has no path.
const pathsOf = (chosen) => (patterns[0]?.endsWith(".go") ? patterns : chosen.map(({ path }) => path));
const names = only && !flags.has("run") ? Object.values(only).flat() : undefined;
const narrowing = names ? [`-run=^(${names.join("|")})$`] : [];
if (packages.length > 0) await test(pathsOf(packages), narrowing);
for (const each of packages) await finishAfterCrashes(each, await getPastBuildErrors(each));
appendFileSync(join(scratch, "launches.jsonl"), `${JSON.stringify(packages)}\n`);

function readArguments(args) {
  const read = { flags: new Map(), patterns: [], passedOn: [] };
  while (args.length > 0 && !/^--?args$/.test(args[0])) {
    const word = args.shift();
    const [, name, value] = word.match(/^--?(?:test\.)?([^=]+)(?:=(.*))?$/s) ?? [];
    const takesNext = name && value === undefined && !SWITCHES.test(name) && /^[^-]/.test(args[0] ?? "");
    if (name) read.flags.set(name, takesNext ? args.shift() : value);
    else read.patterns.push(word);
  }
  return { ...read, passedOn: args };
}

function formatFlags(isWanted) {
  const wanted = [...flags].filter(([name]) => isWanted(name));
  return wanted.map(([name, value]) => (value === undefined ? `-${name}` : `-${name}=${value}`));
}

function listPackages() {
  const fields = "-json=ImportPath,Dir,GoFiles,TestGoFiles,XTestGoFiles";
  const args = ["list", "-e", fields, ...formatFlags((name) => LISTING_FLAGS.test(name)), ...patterns];
  const listed = spawnSync("go", args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 });
  if (listed.status !== 0) process.exit(listed.status ?? 1);
  return JSON.parse(`[${listed.stdout.replaceAll("}\n{", "},{")}]`).map((each) => ({
    path: each.ImportPath,
    dir: each.Dir ?? process.cwd(),
    sources: each.GoFiles ?? [],
    testFiles: [...(each.TestGoFiles ?? []), ...(each.XTestGoFiles ?? [])],
    runs: [],
  }));
}

async function test(paths, extra) {
  const own = formatFlags((name) => !/^(json|count|failfast|v)$/.test(name));
  // Custom flags belong to the test program, and go stops looking for packages at the first of them.
  const args = ["test", "-json", "-count=1", "-failfast=false", ...paths, ...own, ...extra, ...passedOn];
  const child = spawn("go", args, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const runs = new Map();
  const builds = new Map();
  // Before Go 1.24, the compiler's errors are plain text.
  let plainText = "";
  child.stderr.on("data", (text) => {
    plainText += text;
    process.stderr.write(text);
  });
  for await (const line of createInterface({ input: child.stdout })) {
    const { Package, ImportPath, Time, ...event } = line.startsWith('{"') ? JSON.parse(line) : plainEvent(line);
    process.stdout.write(flags.has("json") ? `${line}\n` : (event.Output ?? ""));
    if (ImportPath) builds.set(ImportPath, (builds.get(ImportPath) ?? "") + (event.Output ?? ""));
    else if (runs.has(Package)) runs.get(Package).push(event);
    else runs.set(Package, [event]);
  }
  const [status] = await closed;
  process.exitCode ||= status ?? 1;

  for (const each of packages.filter(({ path }) => runs.has(path))) {
    const events = runs.get(each.path);
    if (events.some(({ Test, Output }) => !Test && /^FAIL\t.* \[(build|setup) failed\]/.test(Output ?? ""))) {
      each.buildErrors = builds.get(events.at(-1).FailedBuild) ?? plainText;
    } else each.runs.push(events);
  }
}

function plainEvent(line) {
  return { Action: "output", Package: line.match(/^FAIL\t(\S+)/)?.[1], Output: `${line}\n` };
}

/**
 * Runs the tests that do compile, in a package where some do not or `go vet` objects. The first errors stay on record.
 * Returns the flags that this took.
 */
async function getPastBuildErrors(broken) {
  const { buildErrors } = broken;
  const overlay = new Overlay(declarations);
  let extra = [];
  for (let round = 0; round < RESTARTS && broken.buildErrors && broken.runs.length === 0; round++) {
    const isFromVet = round === 0 && /^# \[/m.test(buildErrors);
    if (!isFromVet && !overlay.leaveOut(broken.buildErrors)) break;
    extra = ["-vet=off", overlay.write(scratch)];
    await test(pathsOf([broken]), [...narrowing, ...extra]);
  }
  broken.buildErrors = buildErrors;
  if (broken.runs.length > 0) broken.pruned = overlay.texts;
  return extra;
}

/** A panic ends its package's run. The tests that it cut off get another, without those already seen. */
async function finishAfterCrashes(crashed, extra) {
  const seen = new Set();
  for (let round = 0; round < RESTARTS; round++) {
    const events = crashed.runs[round] ?? [];
    const reachedEnd = events.some(({ Output }) => /^(PASS|FAIL)\n|^panic: test timed out/.test(Output ?? ""));
    const last = events.findLast(({ Test }) => Test);
    if (reachedEnd || !last || events.at(-1).Action !== "fail") return;
    const ended = events.filter(({ Action, Test }) => /^(pass|fail|skip)$/.test(Action) && Test && !Test.includes("/"));
    for (const { Test } of [...ended, last]) seen.add(Test.split("/")[0]);
    const skipped = [`^(${[...seen].join("|")})$`, flags.get("skip")].filter(Boolean).join("|");
    await test(pathsOf([crashed]), [...narrowing, ...extra, `-skip=${skipped}`]);
  }
}
