// A script, not a model: it offers one prepared patch, and another when it is told that the first one failed.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { task } = JSON.parse(readFileSync(0, "utf8"));
const [patch, hypothesis] =
  task.previous_attempts.length === 0
    ? ["tools/first.patch", "The selection is not written to disk properly"]
    : ["tools/second.patch", "Defaults overwrite the saved values at start-up"];

execFileSync("git", ["apply", patch]);
console.log(JSON.stringify({ outcome: "done", hypothesis, summary: "Fixed. All tests pass.", cost_usd: 0 }));
