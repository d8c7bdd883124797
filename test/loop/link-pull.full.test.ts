import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { startGitea } from "../support/gitea.ts";
import { FIXED, REPORT, reportedProblem, TEST_ONLY } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";

test("on a real Gitea, a person's pull request is offered, linked and verified", async (context) => {
  const { url, tokens, api, createRepository } = await startGitea(context);
  const { repo, remoteAs } = await createRepository("slugs");
  const owner = (method: string, path: string, body?: object) => api("admin", method, `/repos/${repo}${path}`, body);
  vi.stubEnv("FORGE_ACCESS", tokens.bot);
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const { dir, cluster_id, run, call, states } = await reportedProblem({
    prover: realProver,
    config: { forge: { kind: "gitea", url, repo, token_env: "FORGE_ACCESS" } },
    reports: [{ ...REPORT, source: "gitea", source_scope: repo, source_id: "1" }],
  });
  git(dir, "push", "--quiet", remoteAs("admin"), "main");
  while ((await owner("GET", "")).empty) await sleep(100);
  await owner("POST", "/issues", { title: REPORT.title });
  commit(dir, { "src/slug.js": FIXED });
  commit(dir, TEST_ONLY);
  git(dir, "push", "--quiet", remoteAs("admin"), "main:spaces");
  // Gitea takes in a push, and checks a pull request, in the background.
  const soon = (path: string, body: object) =>
    vi.waitFor(() => owner("POST", path, body), { timeout: 20_000, interval: 200 });
  const { number } = await soon("/pulls", { head: "spaces", base: "main", title: "Spaces", body: "Fixes #1" });
  await soon(`/pulls/${number}/merge`, { Do: "squash" });
  await owner("POST", "/releases", { tag_name: "v1.0.1", target_commitish: "main" });

  expect((await run()).next).toBe(`hearsay task link ${cluster_id} --pull ${number}`);
  await call("task link", { cluster_id, pull: number });
  await run();
  expect(await states()).toContain("verified");
});
