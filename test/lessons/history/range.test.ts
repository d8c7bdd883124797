import { expect, test } from "vitest";
import { findInHistory } from "../../../src/stages/lessons/history/index.ts";
import { resolveRange } from "../../../src/stages/lessons/history/range.ts";
import { Git } from "../../../src/system/git/git.ts";
import { commit, folder, git, repository } from "../../support/repository.ts";
import { mergeBranch } from "./support.ts";

const to = "main";
const fails = (code: string, hint: string) => ({ code, hint: expect.stringContaining(hint) });

test("a range starts where it is told to, else at the record, else at most a limit back", async () => {
  const dir = repository();
  const [one, two] = [commit(dir, { a: "1" }), commit(dir, { a: "2" })];
  const head = mergeBranch(dir, "side", () => commit(dir, { a: "3" }));
  const repo = new Git(dir);
  expect(await resolveRange(repo, { to })).toEqual({ from: null, to: head, truncated: false });
  expect(await resolveRange(repo, { to }, 2)).toEqual({ from: one, to: head, truncated: true });
  expect(await resolveRange(repo, { to, from: one, recorded: two })).toMatchObject({ from: one });
  expect((await findInHistory(repo, await resolveRange(repo, { to, recorded: two }))).commits).toBe(2);
  expect(await findInHistory(repo, await resolveRange(repo, { to, recorded: head }))).toEqual({
    commits: 0,
    findings: [],
  });
});

test("rewritten history and unknown revisions name the cure", async () => {
  const dir = repository();
  const shared = commit(dir, { a: "1" });
  const recorded = commit(dir, { a: "2" });
  git(dir, "commit", "--amend", "--message", "Reworded");
  const repo = new Git(dir);
  await expect(resolveRange(repo, { to, recorded })).rejects.toMatchObject(
    fails("history_rewritten", shared.slice(0, 8)),
  );
  await expect(resolveRange(repo, { to, recorded: "a".repeat(40) })).rejects.toMatchObject(
    fails("history_rewritten", "--from"),
  );
  await expect(resolveRange(repo, { to, from: recorded })).rejects.toMatchObject({ code: "not_a_range" });
  await expect(resolveRange(repo, { to, from: "--all" })).rejects.toMatchObject({ code: "unknown_revision" });
  await expect(resolveRange(repo, { to: "mian" })).rejects.toMatchObject({ code: "unknown_revision" });
});

test("a shallow clone is refused unless it holds the whole range", async () => {
  const dir = repository();
  const [old, held] = [commit(dir, { a: "1" }), commit(dir, { a: "2" }), commit(dir, { a: "3" })];
  const clone = new Git(folder());
  git(clone.dir, "clone", "--depth", "2", `file://${dir}`, ".");
  for (const recorded of [undefined, old])
    await expect(resolveRange(clone, { to, recorded })).rejects.toMatchObject(fails("shallow_clone", "--unshallow"));
  expect((await findInHistory(clone, await resolveRange(clone, { to, recorded: held }))).commits).toBe(1);
});

test("an empty repository says so", async () => {
  const dir = folder();
  git(dir, "init");
  await expect(resolveRange(new Git(dir), { to })).rejects.toMatchObject({ code: "no_commits" });
});

test("git's failure and an abort are errors, never a short history", async () => {
  const repo = new Git(repository());
  await expect(repo.stream(["rev-list", "absent"]).next()).rejects.toMatchObject({ code: "git_failed" });
  const signal = AbortSignal.abort(new Error("Stopped"));
  await expect(findInHistory(repo, await resolveRange(repo, { to }), { signal })).rejects.toThrow("Stopped");
});
