import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI, medians, timeNode } from "./measure.mjs";

const COMMITS = 5000;
const MODULES = 200;
const LINES = 300;
const HOUR = 3600;

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
const file = (path, lines) => `M 100644 inline ${path}\n${data(`${lines.join("\n")}\n`)}`;

/** A commit an hour, each to one to three files. A quarter are fixes, half of them tested; one in 100 is a revert. */
function* history() {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const statements = (length) => Array.from({ length }, () => `export const v${below(1e6)} = compute(${below(1e6)});`);
  const modules = Array.from({ length: MODULES }, () => statements(LINES));
  const source = (module) => file(`src/m${module}.js`, modules[module]);
  let before = new Map();

  for (let index = 0; index < COMMITS; index++) {
    let message = index % 4 === 1 ? `fix: mend case ${index}` : `feat: add part ${index}`;
    if (index % 100 === 99) {
      message = `Revert "feat: add part ${index - 1}"`;
      for (const [module, lines] of before) modules[module] = lines;
    } else {
      const touched = Array.from({ length: 1 + below(3) }, () => below(MODULES));
      before = new Map(touched.map((module) => [module, modules[module]]));
      for (const module of touched)
        modules[module] = modules[module].toSpliced(below(LINES), below(10), ...statements(1 + below(12)));
    }
    yield `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + index * HOUR} +0000\n${data(message)}`;
    yield* [...(index === 0 ? modules : before).keys()].map(source);
    if (index % 8 === 1) yield file(`test/case${index % MODULES}.test.js`, [`test("case ${index}", () => {});`]);
  }
}

export default function lessons() {
  const dir = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  const git = (args, input) => execFileSync("git", args, { cwd: dir, input, stdio: ["pipe", "ignore", "inherit"] });
  try {
    git(["init", "--quiet", "--initial-branch", "main"]);
    git(["fast-import", "--quiet"], [...history()].join(""));
    // As in a clone: fast-import's own pack is slow to read, which would flatter the ratio.
    git(["repack", "-adfq"]);
    git(["reset", "--quiet", "--hard"]);
    writeFileSync(join(dir, "hearsay.yaml"), "embeddings: off\n");
    const log = () => {
      const started = performance.now();
      git(["log", "-p"]);
      return performance.now() - started;
    };
    const firstReview = () => {
      rmSync(join(dir, ".hearsay"), { recursive: true, force: true });
      return timeNode([CLI, "lesson", "review"], dir);
    };
    const [baselineMs, ms] = medians(3, log, firstReview);
    return [{ label: "hearsay lesson review of 5,000 commits", ms, baseline: "git log -p", baselineMs, limit: 5 }];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
