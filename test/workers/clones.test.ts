import { expect, test } from "vitest";
import { advanceRemote } from "../../src/adapters/forges/git/remote.ts";
import { Git } from "../../src/system/git/git.ts";
import { acceptedTask, FIXED } from "../support/loop.ts";
import { commit, git, repository } from "../support/repository.ts";
import { addOrigin, forge } from "./support.ts";

test("a person merges and rolls back on the remote, and their own branch stays", async () => {
  const loop = await acceptedTask({ config: { forge } });
  const remote = addOrigin(loop.dir);
  const start = git(loop.dir, "rev-parse", "main");
  await loop.run();
  await loop.merge();
  expect(git(remote, "show", "main:src/slug.js")).toBe(FIXED.trim());
  git(loop.dir, "tag", "v9.0.0", "refs/hearsay/heads/main");
  expect((await loop.run()).waiting).toMatchObject([{ on: "a release", command: expect.stringContaining("git push") }]);

  await loop.call("task rollback", { task_id: loop.task_id });
  expect(git(remote, "diff", start, "main")).toBe("");
  expect(git(loop.dir, "rev-parse", "main")).toBe(start);
});

test("a merge never overwrites what was pushed meanwhile, and an absent remote is named", async () => {
  const dir = repository();
  const expected = git(dir, "rev-parse", "main");
  const remote = addOrigin(dir);
  const theirs = commit(dir, { theirs: "1" });
  git(dir, "push", "--quiet", "origin", "main");
  git(dir, "reset", "--quiet", "--hard", expected);
  const move = { branch: "main", expected, commit: commit(dir, { ours: "1" }) };

  await expect(advanceRemote(new Git(dir), "origin", move)).rejects.toMatchObject({ code: "target_moved" });
  expect(git(remote, "rev-parse", "main")).toBe(theirs);
  await expect(advanceRemote(new Git(dir), "upstream", move)).rejects.toThrow("git push failed for upstream");
});
