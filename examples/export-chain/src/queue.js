import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A queue between processes: one JSON file for each job, and one consumer. */
export function openQueue(folder) {
  const queue = join(folder, "queue");
  mkdirSync(queue, { recursive: true });
  return {
    add(job) {
      // The rename keeps the worker from reading half a job.
      const draft = join(queue, `${Date.now()}-${job.id}`);
      writeFileSync(draft, JSON.stringify(job));
      renameSync(draft, `${draft}.json`);
    },
    drain(handle) {
      const names = readdirSync(queue).filter((name) => name.endsWith(".json"));
      for (const name of names.sort()) {
        handle(JSON.parse(readFileSync(join(queue, name), "utf8")));
        rmSync(join(queue, name));
      }
    },
  };
}
