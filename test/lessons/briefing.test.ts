import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { acceptedTask } from "../support/loop.ts";
import { folder } from "../support/repository.ts";

const files = {
  "hearsay/lessons/slugs.yaml": "rule: Try three words\nscope: src/**\nproven: true",
  "hearsay/lessons/words.yaml": "rule: Restart it\nscope: whatever persists",
  "hearsay/lessons/readme.yaml": "rule: Keep it short\nscope: README.md",
  "hearsay/lessons/billing.yaml": "rule: Count in cents\nscope: billing/",
  "hearsay/lessons/old.yaml": "rule: Use underscores\nstatus: retired",
  "hearsay/lessons/broken.yaml": "rule: [",
};
const ids = (lessons?: Array<{ lesson_id: string }> | null) => lessons?.map(({ lesson_id }) => lesson_id).sort();

test("agents are given the lessons in scope, and their records say which", async () => {
  const { run, task, calls, dir, task_id } = await acceptedTask({ files });
  await run();
  const { attempts, reviews, agent_runs } = await task();
  const [worker, reviewer] = [calls("worker")[0], calls("reviewer")[0]];
  const workerRun = agent_runs.find(({ role }) => role === "worker");
  for (const given of [worker.task, attempts[0], workerRun])
    expect(ids(given.lessons)).toEqual(["readme", "slugs", "words"]);
  for (const given of [reviewer.task, reviews[0]]) expect(ids(given.lessons)).toEqual(["slugs", "words"]);
  expect(worker.prompt).toMatch(/## Lessons.*Try three words",\s+"proven": false/s);
  expect((await cli(dir, "task", "show", task_id)).stdout).toMatch(/lessons: .*slugs \(unproven\)/);
});

test("a person who claims a task is shown them, less those that the contract rules out", async () => {
  const { dir, task_id } = await acceptedTask({ files, worker: null, triage: { exclude: ["README.md"] } });
  const { stdout } = await cli(dir, "task", "claim", task_id, "--dir", `${folder()}/work`);
  expect(stdout).toMatch(/slugs +unproven +Try three words/);
  expect(stdout).not.toMatch(/Keep it short|underscores|cents/);
});
