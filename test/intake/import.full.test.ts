import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";
import { lines } from "./support.ts";

test("an import that is killed half-way is finished by running it again", async () => {
  const project = testProject();
  const rows = Array.from({ length: 4000 }, (_, id) => ({ source_id: id, body: "Thanks" }));
  write(project.dir, { "rows.jsonl": lines(rows) });
  const { child, finished } = startCli(project.dir, ["import", "rows.jsonl"]);
  while (child.exitCode === null && (await project.call("signal list", { limit: 1 })).length === 0) await sleep(5);
  child.kill("SIGKILL");
  await finished;
  const { created, unchanged } = await project.call("import", { files: ["rows.jsonl"] });
  expect(unchanged).toBeGreaterThan(0);
  expect(created + unchanged).toBe(rows.length);
  expect(await project.call("signal list", { relevance: "irrelevant" })).toHaveLength(rows.length);
});
