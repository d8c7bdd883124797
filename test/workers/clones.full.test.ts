import { expect, test } from "vitest";
import { FIX, FIXED, offers, reportedProblem } from "../support/loop.ts";
import { newDatabase } from "../support/postgres.ts";
import { commit, git } from "../support/repository.ts";
import { addOrigin, cloneOf, forge, startWorker, until } from "./support.ts";

test("workers that share no disk take a problem to its reply, and one is killed", {
  timeout: 240_000,
}, async (context) => {
  const loop = await reportedProblem({
    databaseUrl: await newDatabase(context),
    worker: [{ code: "setInterval(() => {}, 1000)" }, offers(FIX)],
    config: { forge, autonomy: { work: "auto", merge: "auto", reply: "auto" } },
  });
  const remote = addOrigin(loop.dir);
  const [first, second, third] = [cloneOf(remote), cloneOf(remote), cloneOf(remote)];
  // No clone has the commit that the fix will start from.
  const base = commit(loop.dir, { "README.md": "Slugs for links\n" });
  git(loop.dir, "push", "--quiet", "origin", "main");

  const doomed = startWorker(first, loop.env);
  const task_id = String((await loop.accept()).task_id);
  await until(() => loop.calls("worker").length === 1);
  const fixer = startWorker(second, loop.env, "--roles", "worker,notifier");
  const merger = startWorker(third, loop.env, "--roles", "reviewer,releaser");
  await Promise.all([fixer.says("Taking"), merger.says("Taking")]);
  doomed.child.kill("SIGKILL");

  await merger.says("landed on main");
  expect(git(remote, "show", "main:src/slug.js")).toBe(FIXED.trim());
  expect(git(remote, "merge-base", "main", base)).toBe(base);
  expect([git(third, "rev-parse", "main"), git(third, "status", "--porcelain")]).toEqual([
    git(first, "rev-parse", "main"),
    "",
  ]);
  git(remote, "tag", "v1.0.1", "main");
  await fixer.says("sent the reply");

  const ends = await Promise.all([fixer.drain(), merger.drain()]);
  expect(ends.map(({ status, json }) => [status, json().steps.broke])).toEqual([
    [0, 0],
    [0, 0],
  ]);
  expect((["worker", "reviewer", "sender"] as const).map((name) => loop.calls(name).length)).toEqual([2, 1, 1]);
  expect(await loop.states()).toContain("verified");
  expect((await loop.call("task show", { task_id })).proof?.verdict).toBe("pass");
});
