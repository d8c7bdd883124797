import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { formatCommand } from "../../src/core/records/wait.ts";
import { acceptedTask } from "../support/loop.ts";
import { git } from "../support/repository.ts";

/** The operation and input that a command line gives, once a shell has split it. */
async function parse(command: string) {
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" });
  let parsed: unknown;
  const program = buildProgram(async ({ spec, input }) => {
    parsed = { operation: spec.name, input };
  });
  await program.parseAsync(words.trim().split("\n").slice(1), { from: "user" });
  return parsed;
}

test.each([
  ["task show", { task_id: "t-1", diff: true }],
  ["task link", { cluster_id: "c-1", commit: "0123456789ab" }],
  ["outbox approve", { outbox_ids: ["o-1"] }],
  ["outbox show", { outbox_id: "o-1" }],
  ["cluster reopen", { cluster_id: "c-1", reason: "Reported again in c-2" }],
  ["lesson proposals", { ids: ["lp-1"] }],
  ["run", { watch: true }],
])("the command of a wait for %s runs that operation with that input", async (operation, input) => {
  expect(await parse(formatCommand({ operation, input }))).toMatchObject({ operation, input });
});

test("a command shows what the person has to fill in, and how to tag a release", () => {
  expect(formatCommand({ operation: "task cancel", input: { task_id: "t-1", reason: null } })).toBe(
    'hearsay task cancel t-1 --reason "..."',
  );
  expect(formatCommand({ operation: null, input: { ref: "refs/hearsay/heads/main", remote: "origin" } })).toBe(
    "git tag <version> refs/hearsay/heads/main && git push origin <version>",
  );
});

test("a program can take a task to its reply by the waits' data alone", async () => {
  const { call, run, dir, calls } = await acceptedTask({ config: { autonomy: { work: "ask" } } });
  const kinds: string[] = [];
  for (let [wait] = (await run()).waiting; wait; [wait] = (await run()).waiting) {
    kinds.push(wait.kind);
    expect(kinds.length).toBeLessThan(9);
    if (wait.operation === null) git(dir, "tag", "v1.0.1", wait.input.ref);
    else await call(wait.operation, wait.input);
    if (wait.kind === "reply") await call("outbox approve", { outbox_ids: [wait.input.outbox_id] });
  }
  expect([kinds, calls("sender").length]).toEqual([["start", "merge", "release", "reply"], 1]);
});
