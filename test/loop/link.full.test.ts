import { expect, test } from "vitest";
import { parseClosedIssues } from "../../src/adapters/forges/closing-words.ts";
import { findRevertOfChange, listTagsWithChange } from "../../src/adapters/forges/git/copies.ts";
import { Config } from "../../src/core/config/config.ts";
import { Git } from "../../src/system/git/git.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { FIX, FIXED, person, REPORT, reportedProblem, TEST_ONLY } from "../support/loop.ts";
import { commit, folder, git, repository } from "../support/repository.ts";

const ISSUE = { ...REPORT, source: "github", source_scope: "Acme/slugs", source_id: "12" };

async function problem(options = {}) {
  const loop = await reportedProblem({ worker: null, reviewer: null, ...options });
  const { cluster_id } = loop;
  return {
    ...loop,
    link: (revision: string) => loop.call("task link", { cluster_id, commit: revision }),
    task: () => loop.call("task show", { task_id: cluster_id }),
    offers: async () => (await loop.call("status", {})).waiting.filter(({ step }) => step === "notice"),
  };
}

test("a merge that closed the issue is offered, linked, proven and verified", async () => {
  const { dir, cluster_id, ...loop } = await problem({ reports: [ISSUE] });
  git(dir, "checkout", "-qb", "fix");
  commit(dir, { "src/slug.js": FIXED }, "Replace every space\n\nFixes #12");
  commit(dir, TEST_ONLY);
  git(dir, "checkout", "-q", "main");
  git(dir, "merge", "-q", "--no-ff", "--no-edit", "fix");
  const merge = git(dir, "rev-parse", "HEAD");
  await loop.importRows([{ ...ISSUE, source_state: "closed" }]);
  await loop.run();
  expect((await loop.states()).at(-1)).toBe("closed");
  expect(await loop.offers()).toMatchObject([
    { command: `hearsay task link ${cluster_id} --commit ${merge.slice(0, 12)}` },
  ]);

  expect(await loop.link(merge)).toMatchObject({ status: "release_ready", landed: merge, proof: null });
  expect(await loop.offers()).toEqual([]);
  git(dir, "tag", "v1.0.1");
  await loop.run();
  expect((await loop.task()).proof?.verdict).toBe("pass");
  expect(await loop.states()).toContain("verified");
  expect(await loop.call("outbox list", {})).toHaveLength(1);
});

test("a fix without a test takes over a claim, gives no evidence, and can be attested", async () => {
  const { dir, cluster_id: task_id, ...loop } = await problem({ prover: realProver });
  await loop.accept();
  await loop.call("task claim", { task_id, dir: folder() });
  await loop.link(commit(dir, { "src/slug.js": FIXED }));
  git(dir, "tag", "v1.0.1");
  await loop.run();
  expect(await loop.task()).toMatchObject({
    status: "released",
    attempts: [{ status: "failed" }, { status: "failed" }],
    verifications: [{ judgement: { verdict: "unobserved" } }],
  });
  await loop.call("task attest", { task_id, reason: "Tried it" });
  expect(await loop.states()).not.toContain("verified");
});

test("a passing regression test does not verify a fix whose proof failed", async () => {
  const { dir, ...loop } = await problem({ prover: realProver });
  await loop.link(commit(dir, { ...FIX, "src/slug.js": FIXED.replace(".toLowerCase()", "") }));
  git(dir, "tag", "v1.0.1");
  await loop.run();
  expect(await loop.task()).toMatchObject({
    status: "released",
    proof: { verdict: "fail" },
    verifications: [{ judgement: { reasons: [{ code: "fix_unproven" }] } }],
  });
});

test("what cannot be linked is refused and changes nothing", async () => {
  const { dir, cluster_id, ...loop } = await problem({ reports: [ISSUE] });
  const start = git(dir, "rev-parse", "HEAD");
  const fix = commit(dir, FIX, "closes acme/slugs#12");
  await loop.run();
  expect(await loop.offers()).toHaveLength(1);
  git(dir, "revert", "--no-edit", fix);
  await loop.run();
  expect(await loop.offers()).toEqual([]);
  git(dir, "checkout", "-qb", "side");
  commit(dir, FIX);
  const refusals = {
    side: "not_merged",
    [fix]: "fix_reverted",
    [start]: "no_parent",
    "--all": "unknown_revision",
    [`main..${start}`]: "bad_range",
    "main..main": "no_change",
  };
  for (const [revision, code] of Object.entries(refusals))
    await expect(loop.link(revision)).rejects.toMatchObject({ code });
  await expect(loop.call("task link", { cluster_id, pull: 3 })).rejects.toMatchObject({ code: "unknown_pull" });
  await expect(loop.call("task link", { cluster_id, commit: fix }, person("ann"))).rejects.toMatchObject({
    code: "forbidden",
  });
  expect(await loop.call("task list", {})).toEqual([]);

  commit(dir, { "README.md": "More\n" });
  git(dir, "checkout", "-qB", "main");
  await loop.link("main~2..main");
  await expect(loop.link("main")).rejects.toMatchObject({ code: "illegal_move" });
  await expect(loop.call("task rollback", { task_id: cluster_id })).rejects.toMatchObject({ code: "range_rollback" });
  git(dir, "tag", "v1.0.1");
  await loop.call("task release", { task_id: cluster_id, tag: "v1.0.1" });
  await expect(loop.call("task rollback", { task_id: cluster_id })).rejects.toMatchObject({ code: "illegal_move" });
});

test("a change is followed through cherry-picks, squashes and reverts", async () => {
  const dir = repository({ a: "1\n", b: "1\n" });
  const start = git(dir, "rev-parse", "HEAD");
  const base = commit(dir, { other: "x" });
  const [first, head] = [commit(dir, { a: "2\n" }), commit(dir, { b: "2\n" })];
  const release = (tag: string, from: string, make: () => void) => {
    git(dir, "checkout", "-q", "--detach", from);
    make();
    git(dir, "tag", tag);
  };
  release("before@1", base, () => {});
  release("ancestry@1", head, () => {});
  release("picked@1", start, () => git(dir, "cherry-pick", first, head));
  release("half@1", start, () => git(dir, "cherry-pick", "-x", head));
  release("squashed@1", start, () => commit(dir, { a: "2\n", b: "2\n", notes: "y" }));
  release("noted@1", "half@1", () => commit(dir, { a: "two\n" }, `Port\n\n(cherry picked from commit ${first})`));
  release("copy-reverted@1", "squashed@1", () => git(dir, "revert", "--no-edit", "HEAD"));
  release("part-reverted@1", head, () => git(dir, "revert", "--no-edit", first));
  release("restored@1", "part-reverted@1", () => git(dir, "revert", "--no-edit", "HEAD"));
  release("redone@1", "part-reverted@1", () => commit(dir, { a: "2\n" }, "Again"));

  const change = { base, head, files: ["a", "b"] };
  expect((await listTagsWithChange(new Git(dir), change, Config.parse({ release: { tags: "*@*" } }))).sort()).toEqual([
    "ancestry@1",
    "noted@1",
    "picked@1",
    "redone@1",
    "restored@1",
    "squashed@1",
  ]);
  expect(await findRevertOfChange(new Git(dir), change, "part-reverted@1")).toBe(
    git(dir, "rev-parse", "part-reverted@1"),
  );
});

test("only closing words name an issue", () => {
  const text =
    "Fixes #1, closed: Acme/App#2, resolves https://example.com/git/a/b/issues/3; see #4, prefix #5, fix #6a";
  expect(parseClosedIssues(text, "own/repo")).toEqual([
    { scope: "own/repo", issue: "1" },
    { scope: "acme/app", issue: "2" },
    { scope: "a/b", issue: "3" },
  ]);
});
