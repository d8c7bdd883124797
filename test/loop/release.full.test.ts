import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { approvedTask, BUGGY, FIX, FIXED, PRODUCT, TEST_ONLY } from "../support/loop.ts";
import { commit, git, write } from "../support/repository.ts";

const read = (dir: string, file: string) => readFileSync(join(dir, file), "utf8");

describe("merging", () => {
  test("never touches the user's edits, ignored files or stash, whatever their git settings", async () => {
    const { dir, merge } = await approvedTask();
    git(dir, "config", "merge.autoStash", "true");
    write(dir, { "src/slug.js": `${BUGGY}// mine\n`, "README.md": "Mine\n" });
    await expect(merge()).rejects.toMatchObject({ kind: "refused", message: expect.stringContaining("src/slug.js") });
    expect(read(dir, "src/slug.js")).toContain("// mine");

    write(dir, { "src/slug.js": BUGGY, ".git/info/exclude": "spaces.test.js\n", "test/spaces.test.js": "// ignored" });
    await expect(merge()).rejects.toMatchObject({ kind: "refused" });
    expect(read(dir, "test/spaces.test.js")).toBe("// ignored");

    write(dir, { "test/spaces.test.js": null });
    const { landed, head } = await merge();
    expect([landed, read(dir, "src/slug.js"), read(dir, "README.md"), git(dir, "stash", "list")]).toEqual([
      head,
      FIXED,
      "Mine\n",
      "",
    ]);
  });

  test("checks a moved target again, and moves it without leaving the user's branch", async () => {
    const { dir, merge } = await approvedTask();
    const moved = commit(dir, { "README.md": "More\n" });
    git(dir, "switch", "--quiet", "--create", "side");
    const { landed, head, trial_merge } = await merge();
    expect(trial_merge).toMatchObject({ target: moved, verdict: "pass" });
    expect(git(dir, "rev-parse", "main", "main^1", "main^2", "HEAD").split("\n")).toEqual([landed, moved, head, moved]);
  });

  test.each([
    ["conflicts", { "src/slug.js": BUGGY.replace('"-"', "'-'") }, {}],
    [
      "fails only together with the patch",
      { "test/one.test.js": PRODUCT["test/slug.test.js"].replace('"Hi"), "hi"', '"x y z"), "x-y z"') },
      { prover: realProver },
    ],
  ])("sends the patch back when the target %s", async (_, change, options) => {
    const { dir, merge, task } = await approvedTask(options);
    const moved = commit(dir, change);
    await expect(merge()).rejects.toMatchObject({ kind: "refused" });
    expect(await task()).toMatchObject({ status: "implementing", approval: null });
    expect(git(dir, "rev-parse", "main")).toBe(moved);
  });

  test("a change of policy voids the approval until it is reviewed again", async () => {
    const { dir, merge, task, run, calls } = await approvedTask();
    commit(dir, { "hearsay/standards.md": "Be brief.\n" });
    expect((await task()).approval).toBeNull();
    await expect(merge()).rejects.toMatchObject({ kind: "refused" });
    await run();
    expect(calls("reviewer")).toHaveLength(2);
    expect((await merge()).landed).toBe(git(dir, "rev-parse", "main"));
  });

  test("a commit counts as the merge only if it has the approved changes", async () => {
    const { dir, run, task, task_id, call } = await approvedTask();
    commit(dir, {}, `Not it\n\nHearsay-Task: ${task_id}`);
    git(dir, "tag", "v0.1.0");
    await run();
    expect((await task()).landed).toBeNull();
    await expect(call("task release", { task_id, tag: "v0.1.0" })).rejects.toMatchObject({ code: "illegal_move" });
    await expect(call("task release", { task_id, tag: "v9" })).rejects.toMatchObject({ code: "unknown_release" });
    const squashed = commit(dir, FIX, `By hand\n\nHearsay-Task: ${task_id}`);
    await run();
    expect(await task()).toMatchObject({ landed: squashed, status: "release_ready" });
  });

  test("with autonomy.merge auto, the engine merges", async () => {
    const { dir } = await approvedTask({ config: { autonomy: { work: "auto", merge: "auto" } } });
    expect(read(dir, "src/slug.js")).toBe(FIXED);
  });
});

describe("releasing", () => {
  test("only a matching tag that has the fix is a release, and the first one is named", async () => {
    const { dir, merge, run, task } = await approvedTask();
    git(dir, "tag", "v1.0.0");
    await merge();
    git(dir, "tag", "nightly");
    await run();
    expect((await task()).status).toBe("release_ready");
    git(dir, "tag", "v1.10.0");
    git(dir, "tag", "v1.9.0");
    await run();
    expect(await task()).toMatchObject({ release: "v1.9.0", verifications: [{ judgement: { verdict: "pass" } }] });
  });

  test("a cherry-pick onto a release branch is followed", async () => {
    const { dir, merge, run, task } = await approvedTask();
    git(dir, "branch", "stable");
    await merge();
    git(dir, "switch", "--quiet", "stable");
    commit(dir, { "README.md": "Stable\n" });
    git(dir, "cherry-pick", "main");
    git(dir, "tag", "v0.9.1");
    await run();
    expect(await task()).toMatchObject({ release: "v0.9.1", status: "notification_pending" });
  });

  test("a revert before the release returns the problem to triage", async () => {
    const { dir, merge, run, states } = await approvedTask();
    await merge();
    git(dir, "revert", "--no-edit", "HEAD");
    git(dir, "tag", "v1.0.1");
    await run();
    expect((await states()).slice(-2)).toEqual(["release_ready", "triaged"]);
  });

  test("a release in which the fix fails needs a rollback, and nobody is told", async () => {
    const { dir, merge, run, call, task_id } = await approvedTask({
      files: { "src/slug.js": `${BUGGY}\n\n\n// end\n` },
      worker: [
        {
          code: `fs.writeFileSync("src/slug.js", ${JSON.stringify(`${FIXED}\n\n\n// end\n`)})`,
          write: TEST_ONLY,
          answer: { outcome: "done" },
        },
      ],
    });
    await merge();
    commit(dir, { "src/slug.js": `${read(dir, "src/slug.js")}${BUGGY}` });
    git(dir, "tag", "v1.0.1");
    expect((await run()).next).toBe(`hearsay task rollback ${task_id}`);
    expect(await call("outbox list", {})).toEqual([]);
    expect((await call("task rollback", { task_id })).status).toBe("triaged");
    expect(read(dir, "src/slug.js")).not.toContain("replaceAll");
  });
});
