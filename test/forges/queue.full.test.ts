import { expect, onTestFinished, test, vi } from "vitest";
import { acceptedTask } from "../support/loop.ts";
import { git } from "../support/repository.ts";
import { githubStandIn, REPO, TOKEN } from "./github-stand-in.ts";

test("a queue's commit has no trailer, and its backport is still found, verified and announced", async () => {
  const hub = Object.assign(await githubStandIn(), { queue: "protection" });
  vi.stubEnv("HUB_ACCESS", TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  const forge = { kind: "github", repo: REPO, api_url: hub.api_url, token_env: "HUB_ACCESS" };
  const autonomy = { work: "auto", publish: "auto", merge: "auto" };
  const { dir, run, task, call } = await acceptedTask({ config: { forge, autonomy } });
  git(dir, "push", "--quiet", hub.bare, "main");
  await run();
  expect(hub.pulls[0].isQueued).toBe(true);
  const landed = hub.squash(1, "Replace every space (#1)");
  await run();

  const maintenance = hub.inBare("commit-tree", "main~^{tree}", "-p", "main~", "-m", "Start 1.0");
  hub.inBare("tag", "v1.0.0", maintenance);
  await run();
  expect(await task()).toMatchObject({ landed, release: null });
  hub.inBare("tag", "v1.0.1", hub.inBare("commit-tree", "main^{tree}", "-p", maintenance, "-m", "Backport #1"));
  await run();
  expect(await task()).toMatchObject({ release: "v1.0.1", verifications: [{ judgement: { verdict: "pass" } }] });
  expect(await call("outbox list", {})).toMatchObject([{ body: expect.stringContaining("v1.0.1") }]);
});
