// A script, not a model: it offers the prepared fix that fits the task, and says so when it has none.
import { readFileSync, writeFileSync } from "node:fs";
import { FIXES } from "./fixes.js";

function work({ contract, reports, previous_attempts }) {
  const texts = [contract.goal, ...reports.map(({ title, text }) => `${title} ${text}`)];
  const fix = texts.map((text) => FIXES.find(({ about }) => about.test(text))).find(Boolean);
  if (!fix) return { outcome: "gave_up", hypothesis: "None", summary: "The demo's script has no fix for this." };

  const file = `src/${fix.module}.js`;
  const after = (previous_attempts.length === 0 && fix.shortcut) || fix.after;
  // A later attempt starts from the patch that was sent back.
  const source = readFileSync(file, "utf8");
  const before = fix.shortcut && source.includes(fix.shortcut) ? fix.shortcut : fix.before;
  writeFileSync(file, source.replace(before, after));
  writeFileSync(
    `test/${fix.module}.test.js`,
    `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${fix.call.split("(")[0]} } from "../${file}";

test("${fix.test}", () => {
  assert.deepEqual(${fix.call}, ${fix.expected});
});
`,
  );
  return { outcome: "done", hypothesis: fix.hypothesis, summary: `Changed ${file}, and added a regression test.` };
}

const { task } = JSON.parse(readFileSync(0, "utf8"));
console.log(`Read the contract and ${task.reports.length} reports.`);
console.log(JSON.stringify({ ...work(task), cost_usd: 0 }));
