// Shows that the simulation can fail: it runs without each safeguard in turn, and expects the matching complaint.
import { spawnSync } from "node:child_process";

const TRIALS = {
  fence: { tests: "seed", complaint: "A subject has two holders" },
  marker: { tests: "seed", complaint: "Somebody was told twice" },
  facts: { tests: "nothing false", complaint: "A false message was sent" },
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(TRIALS)) {
  if (!Object.hasOwn(TRIALS, name)) throw new Error(`Name one of ${Object.keys(TRIALS).join(", ")}, not ${name}.`);
  const { tests, complaint } = TRIALS[name];
  const { status, stdout, stderr } = spawnSync("npx", ["vitest", "run", "faults/simulation", "--bail=1", "-t", tests], {
    env: { HEARSAY_SEEDS: "1-20", ...process.env, HEARSAY_WITHOUT: name, NO_COLOR: "1" },
    encoding: "utf8",
  });
  const isCaught = status !== 0 && stderr.includes(`Error: ${complaint}`);
  const seed = /Replay it with: HEARSAY_SEEDS=(\d+)/.exec(stderr)?.[1];
  if (isCaught) console.log(`Without ${name}: "${complaint}"${seed ? `, at seed ${seed}` : ""}`);
  else {
    console.error(`${stdout}${stderr}\nWithout ${name}, the simulation did not say "${complaint}".`);
    process.exitCode = 1;
  }
}
