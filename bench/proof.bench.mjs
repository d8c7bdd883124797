import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CLI, medians, timeNode } from "./measure.mjs";

const FILES = 20;
const TESTS_PER_FILE = 10;
const WAIT_MS = 100;
// One file at a time, so that the suite takes over 20 s on any machine.
const SUITE = ["--test", "--test-concurrency=1"];
const QUICK_SUITE_MS = 3000;
const DEPENDENCIES = { dependencies: { lodash: "4.17.21" }, devDependencies: { vitest: "3.2.4", vite: "6.3.5" } };

const player = (next) => `export const next = (index, length) => ${next};\n`;
const testFile = (...tests) => `import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { next } from "../player.js";
${tests.join("\n")}
`;
const step = (from, to) => `test("from ${from}", async () => {
  await setTimeout(${WAIT_MS});
  assert.equal(next(${from}, ${TESTS_PER_FILE + 1}), ${to});
});`;

function commit(dir, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const git = (...args) => execFileSync("git", args, { cwd: dir });
  git("init", "--quiet");
  git("add", "--all");
  git("-c", "user.name=Bench", "-c", "user.email=bench@localhost", "commit", "--quiet", "--message=Step");
}

function prove(dir) {
  return timeNode([CLI, "prove", "--base", "HEAD~"], dir, { XDG_CACHE_HOME: `${dir}-cache` });
}

function withSlowSuite(dir) {
  const steps = testFile(...Array.from({ length: TESTS_PER_FILE }, (_, index) => step(index, index + 1)));
  commit(dir, {
    "package.json": JSON.stringify({ type: "module", scripts: { test: `node ${SUITE.join(" ")}` } }),
    "player.js": player("index + 1"),
    ...Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`test/old-${index}.test.js`, steps])),
  });
  commit(dir, {
    "player.js": player("(index + 1) % length"),
    "test/wrap.test.js": testFile(step(TESTS_PER_FILE, 0)),
  });

  const suite = { baseline: "one run of the suite", baselineMs: timeNode(SUITE, dir) };
  // Beyond the whole suites, half of one is allowed for repeats, varied inputs and broken lines.
  return [
    { label: "hearsay prove", ms: prove(dir), ...suite, limit: 2.5 },
    { label: "hearsay prove, with the base cached", ms: prove(dir), ...suite, limit: 1.5 },
  ];
}

/** A project that installs Vitest and Lodash from the registry. Its suite has as many files as take 3 s here. */
function withDependencies(dir) {
  const source = (next) => `import range from "lodash/range.js";\n${player(`range(length)[${next}]`)}`;
  const tests = (...steps) => `import { expect, test } from "vitest";
import { next } from "../player.js";
${steps.map(([from, to]) => `test("from ${from}", () => expect(next(${from}, ${TESTS_PER_FILE + 1})).toBe(${to}));`).join("\n")}
`;
  const oldTests = tests(...Array.from({ length: TESTS_PER_FILE }, (_, index) => [index, index + 1]));
  const npm = (...args) => execFileSync("npm", args, { cwd: dir, stdio: "ignore" });
  const timeSuite = () => {
    const started = performance.now();
    npm("test");
    return performance.now() - started;
  };
  commit(dir, {
    ".gitignore": "node_modules",
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run" }, ...DEPENDENCIES }),
    "player.js": source("index + 1"),
  });
  npm("install");
  for (let count = 1, ms = 0; ms < QUICK_SUITE_MS; count = Math.ceil(count * 1.2)) {
    commit(
      dir,
      Object.fromEntries(Array.from({ length: count }, (_, index) => [`test/old-${index}.test.js`, oldTests])),
    );
    [ms] = medians(3, timeSuite);
  }
  commit(dir, { "player.js": source("(index + 1) % length"), "test/wrap.test.js": tests([TESTS_PER_FILE, 0]) });

  prove(dir);
  const [ms, baselineMs] = medians(3, () => prove(dir), timeSuite);
  return [
    { label: "hearsay prove again, with dependencies", ms, baseline: "one run of the suite", baselineMs, limit: 4 },
  ];
}

export default function proof() {
  const scratch = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  try {
    return [...withSlowSuite(join(scratch, "slow")), ...withDependencies(join(scratch, "quick"))];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
