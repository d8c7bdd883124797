import { expect, test } from "vitest";
import { releaseVariables } from "../../src/verify/artefact.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { FIX, FIXED, reportedProblem } from "../support/loop.ts";
import { commit, folder, git, write } from "../support/repository.ts";

test("a published release that has the fix is verified", async () => {
  const registry = folder();
  write(registry, { "v1.0.1/src/slug.js": FIXED });
  const release = { install: `cp -R "${registry}/$HEARSAY_TAG/." .` };
  const { dir, cluster_id, ...loop } = await reportedProblem({ worker: null, config: { release }, prover: realProver });
  await loop.call("task link", { cluster_id, commit: commit(dir, FIX) });
  git(dir, "tag", "v1.0.1");
  await loop.run();
  expect(await loop.states()).toContain("verified");
});

test.each([
  ["v1.4.0-rc.1", "1.4.0-rc.1"],
  ["s3-client@2.0.1", "2.0.1"],
  ["v7", "7"],
  ["curl-8_5_0", "8.5.0"],
  ["lua5.1/v1.2.0", "1.2.0"],
])("the version of %s is %s", (tag, version) => {
  expect(releaseVariables({ install: "true", tag }).HEARSAY_VERSION).toBe(version);
});
