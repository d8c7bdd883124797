import { expect, test } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { BUGGY, FIX, FIXED, reportedProblem } from "../support/loop.ts";
import { commit, folder, git, write } from "../support/repository.ts";

test("the published release is what gets tested, once there is one", async () => {
  const registry = folder();
  const release = { install: `cp -R "${registry}/$HEARSAY_VERSION/." .` };
  const { dir, cluster_id, ...loop } = await reportedProblem({ worker: null, config: { release }, prover: realProver });
  const task = () => loop.call("task show", { task_id: cluster_id });
  await loop.call("task link", { cluster_id, commit: commit(dir, FIX) });
  git(dir, "tag", "v1.0.1");
  expect((await loop.run()).retrying).toMatchObject([{ step: "verify", failures: 0 }]);
  expect(await task()).toMatchObject({ status: "released", verifications: [] });

  // The tag's source has the fix, so only its absence keeps this from passing.
  write(registry, { "1.0.1/elsewhere.js": FIXED });
  loop.clock.jump(16 * 60 * 1000);
  await loop.run();
  expect((await task()).status).toBe("released");
  expect((await task()).verifications).toHaveLength(1);

  git(dir, "tag", "v1.0.2");
  git(dir, "tag", "v1.0.3");
  write(registry, { "1.0.3/src/slug.js": BUGGY });
  await loop.run();
  expect(await task()).toMatchObject({ status: "rollback_required", release: "v1.0.3" });
});
