// Runs `cargo test` with the project's own arguments, narrowed, and writes down what each test program printed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";

const CHOOSES_TARGETS = /^--(lib|bins?|tests?|examples?|bench(es)?|all-targets|doc)(=|$)/;
const CHANGES_OUTPUT = /^(-q|--quiet|-v+|--verbose|--no-?capture|--show-output|--(no-)?fail-fast)$/;
const CHANGES_OUTPUT_BY_VALUE = /^--(color|format|message-format)(=|$)/;
const NAMED_KINDS = ["bin", "test", "example", "bench"];

const [scratch, ...argv] = process.argv.slice(2);
const { only } = JSON.parse(readFileSync(join(scratch, "settings.json"), "utf8"));
const words = argv.filter((word, index) => {
  const isValue = CHANGES_OUTPUT_BY_VALUE.test(argv[index - 1] ?? "") && !argv[index - 1].includes("=");
  return !isValue && !CHANGES_OUTPUT.test(word) && !CHANGES_OUTPUT_BY_VALUE.test(word);
});
const split = words.includes("--") ? words.indexOf("--") : words.length;
const [forCargo, forTests] = [words.slice(0, split), words.slice(split)];
const mayChoose = !forCargo.some((word) => CHOOSES_TARGETS.test(word));

const targets = listTargets();
const programs = await runAll();
appendFileSync(join(scratch, "launches.jsonl"), `${JSON.stringify(programs)}\n`);

async function runAll() {
  const usual = targets.filter(({ isTested }) => isTested);
  if (only && mayChoose) return runEach(usual.filter(isWanted));
  const whole = await test([], usual);
  // One target that does not compile stops all the others.
  return mayChoose && whole.some(({ buildErrors }) => buildErrors) ? runEach(usual) : whole;
}

function isWanted({ files, isDoc }) {
  const wanted = files.filter((file) => only.includes(file));
  return wanted.some((file) => !isDoc || /```|~~~|\bdoc ?=|\/\/[/!] {5}/.test(readFileSync(file, "utf8")));
}

async function runEach(chosen) {
  const found = [];
  for (const flag of new Set(chosen.map((target) => target.flag))) {
    const expected = chosen.filter((target) => target.flag === flag);
    found.push(...(await test([flag], expected)));
  }
  return found;
}

function listTargets() {
  const toolchain = forCargo.filter((word) => word.startsWith("+"));
  const manifest = forCargo.filter(
    (word, at) => /^--manifest-path/.test(word) || forCargo[at - 1] === "--manifest-path",
  );
  const args = [...toolchain, "metadata", "--no-deps", "--format-version=1", ...manifest];
  const listed = spawnSync("cargo", args, { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 });
  if (listed.status !== 0) process.exit(listed.status ?? 1);
  const { packages, workspace_root: workspace } = JSON.parse(listed.stdout);

  return packages.flatMap(({ manifest_path, targets: all }) =>
    all.flatMap(({ name, kind: [kind], src_path: entry, test: isTested, doctest }) => {
      if (kind === "custom-build") return [];
      const folder = dirname(manifest_path);
      const others = all.map(({ src_path }) => src_path);
      const files = [entry, ...listModuleFiles(entry, folder).filter((file) => !others.includes(file))];
      const flag = NAMED_KINDS.includes(kind) ? `--${kind}=${name}` : "--lib";
      const target = { name, workspace, folder, entry, files, flag, isTested, isDoc: false };
      return doctest ? [target, { ...target, flag: "--doc", isTested: true, isDoc: true }] : [target];
    }),
  );
}

/** The files that may be modules of a crate: those below its root file, along the `mod` lines that lead there. */
function listModuleFiles(file, folder) {
  const below = rustFilesIn(dirname(file));
  const ownsFolder = /^(lib|main)\.rs$/.test(basename(file)) && dirname(file) !== folder;
  const declared = readFileSync(file, "utf8").match(/(?<=\bmod )\w+/g) ?? [];
  const topModule = (path) => path.split(/[/.]/)[0];
  const isLibrary = ownsFolder && basename(file) === "lib.rs";
  return below
    .filter((path) => isLibrary || declared.includes(topModule(path)))
    .map((path) => join(dirname(file), path));
}

function rustFilesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return entry.name.endsWith(".rs") ? [entry.name] : [];
    if (/^(target|\..*)$/.test(entry.name)) return [];
    return rustFilesIn(join(folder, entry.name)).map((path) => join(entry.name, path));
  });
}

async function test(choice, expected) {
  const args = [...forCargo, "--no-fail-fast", "--message-format=json", ...choice, ...forTests];
  // Cargo names each program on stderr and the program answers on stdout, so their order has to be kept.
  const child = spawn("sh", ["-c", 'exec cargo "$@" 2>&1', "sh", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const waiting = new Map(
    targets.filter(({ isDoc }) => isDoc).map((target) => [target.name.replaceAll("-", "_"), target]),
  );
  const started = [];
  let build = { errors: "" };
  for await (const line of createInterface({ input: child.stdout })) {
    if (build.success === undefined && line.startsWith('{"reason":')) {
      build = noteBuild(JSON.parse(line), build, waiting);
      continue;
    }
    console.log(line);
    const [, executable, library] = line.match(/^ +(?:Running .*\/([^/]+)\)|Doc-tests (\S+))$/) ?? [];
    const key = executable ?? library?.replaceAll("-", "_");
    if (waiting.has(key)) started.push({ ...waiting.get(key), output: "" });
    else if (started.length > 0) started.at(-1).output += `${line}\n`;
    waiting.delete(key);
  }
  const [status] = await closed;
  // Cargo refuses a target that the project's own flags leave out, which is no failure of the tests.
  if (build.success === undefined && choice.length > 0) return [];
  process.exitCode ||= status ?? 1;
  if (build.success === undefined) process.exit();
  if (build.success) return started;
  return expected.map((target) => ({ ...target, output: "", buildErrors: build.errors || "The build failed." }));
}

function noteBuild({ reason, success, message, target, executable, profile }, build, waiting) {
  if (reason === "build-finished") return { ...build, success };
  if (executable && profile.test) {
    const built = targets.find(({ entry }) => entry === target.src_path);
    if (built) waiting.set(basename(executable), built);
  }
  if (message?.level !== "error") return build;
  console.log(message.rendered);
  return { errors: build.errors + message.rendered };
}
