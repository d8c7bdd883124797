import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CLI, timeNode } from "./measure.mjs";

const FILES = 20;
const TESTS_PER_FILE = 10;
const WAIT_MS = 100;
// One file at a time, so that the suite takes over 20 s on any machine.
const SUITE = ["--test", "--test-concurrency=1"];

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

export default function proof() {
  const scratch = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  const dir = join(scratch, "project");
  try {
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
    const prove = () => timeNode([CLI, "prove", "--base", "HEAD~"], dir, { XDG_CACHE_HOME: join(scratch, "cache") });
    return [
      { label: "hearsay prove", ms: prove(), ...suite, limit: 2.3 },
      { label: "hearsay prove, with the base cached", ms: prove(), ...suite, limit: 1.3 },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
