import { expect, test } from "vitest";
import { approvedTask, FIX, reportedProblem } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";

test("a tag that is no release is passed over, with the reason, and a person cannot name it", async () => {
  const { dir, merge, run, call, task, task_id } = await approvedTask();
  await merge();
  for (const tag of ["vendor-sync", "v1.1.0-canary.1"]) git(dir, "tag", tag);
  expect((await run()).waiting).toMatchObject([{ why: expect.stringContaining("v1.1.0-canary.1 is a pre-release") }]);
  commit(dir, {});
  git(dir, "tag", "v1");
  git(dir, "tag", "--annotate", "--message=Release", "v1.1.0");
  const cures = { "vendor-sync": "its version", "v1.1.0-canary.1": "release.prereleases", v1: "Name v1.1.0" };
  for (const [tag, cure] of Object.entries(cures)) {
    const refusal = { code: "unknown_release", hint: expect.stringContaining(cure) };
    await expect(call("task release", { task_id, tag })).rejects.toMatchObject(refusal);
  }
  await run();
  expect((await task()).release).toBe("v1.1.0");
});

test("a fix to two packages waits for both by name, and the reply mentions nobody", async () => {
  const files = { "src/package.json": '{"name":"@acme/slug"}', "web/package.json": '{"name":"@acme/web"}' };
  const config = { release: { tags: "*@*" } };
  const { dir, cluster_id, call, run } = await reportedProblem({ worker: null, files, config });
  await call("task link", { cluster_id, commit: commit(dir, { ...FIX, "web/page.js": "" }) });
  git(dir, "tag", "@acme/web@2.0.0");
  expect((await run()).waiting).toMatchObject([
    { why: "it is merged, and no @acme/slug@* tag has it yet", command: "git tag @acme/slug@<version> main" },
  ]);
  git(dir, "tag", "@acme/slug@1.0.1");
  await run();
  expect(await call("outbox list", {})).toMatchObject([{ body: expect.stringContaining("`@acme/slug@1.0.1`") }]);
});

test("a fix to a package whose tags the pattern leaves out asks a person to name the release", async () => {
  const { dir, cluster_id, call, run, states } = await reportedProblem({ worker: null });
  git(dir, "tag", "src/v1.0.0");
  await call("task link", { cluster_id, commit: commit(dir, FIX) });
  git(dir, "tag", "v1.0.1");
  const [wait] = (await run()).waiting;
  expect(wait).toMatchObject({ operation: "task release", why: expect.stringContaining("leaves out src/v*") });
  await call("task release", { task_id: String(wait?.input.task_id), tag: "v1.0.1" });
  await run();
  expect(await states()).toContain("verified");
});
