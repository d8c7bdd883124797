import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI, medians, timeNode } from "./measure.mjs";

const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu".split(" ");

/** One author's messages of 40 words. Someone else quotes and answers every fourth. */
function messages(count, threadOf) {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    const rank = Math.floor(8000 ** (seed / 2_147_483_647));
    return [...rank.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join("");
  };
  const words = (length) => Array.from({ length }, word).join(" ");
  return Array.from({ length: count }, (_, number) => {
    const body = `It crashes when ${words(37)}.`;
    const own = { source: "forum", source_id: `${number}`, thread: threadOf(number), author: "user-a", body };
    const answer = { ...own, source_id: `${number}b`, author: "user-b", body: `> ${body}\n\n${words(20)}.` };
    return number % 4 === 0 ? [own, answer] : [own];
  }).flat();
}

/** Returns a measurement, which forgets the author in a fresh copy of the project each time. */
function prepare(folder, rows) {
  const project = mkdtempSync(join(folder, "project-"));
  execFileSync("git", ["init", "-q"], { cwd: project });
  writeFileSync(join(project, "hearsay.yaml"), 'embeddings: "off"\n');
  writeFileSync(join(project, "rows.jsonl"), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  timeNode([CLI, "import", "rows.jsonl"], project);
  return () => {
    const copy = mkdtempSync(join(folder, "copy-"));
    cpSync(project, copy, { recursive: true });
    return timeNode([CLI, "signal", "forget", "--author", "user-a"], copy);
  };
}

export default function forgetting() {
  const folder = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  try {
    return Object.entries({ "one thread": () => "0", "a thread each": String }).map(([shape, threadOf]) => {
      const [ms, baselineMs] = medians(3, ...[2000, 200].map((count) => prepare(folder, messages(count, threadOf))));
      return { label: `forget 2,000 messages in ${shape}`, ms, baseline: "200 of them", baselineMs, limit: 10 };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
