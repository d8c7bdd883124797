import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { followForge } from "../../src/stages/release/follow-forge.ts";
import { acceptedTask, FIX, FIXED, type LoopOptions, offers } from "../support/loop.ts";
import { commit, git, write } from "../support/repository.ts";
import { GIT_PASSWORD, githubStandIn, REPO, TOKEN } from "./github-stand-in.ts";

afterEach(() => void vi.unstubAllEnvs());

async function onGithub(autonomy: object, forge: object = {}, options: LoopOptions = {}) {
  const hub = await githubStandIn();
  vi.stubEnv("HUB_ACCESS", TOKEN);
  const loop = await acceptedTask({
    ...options,
    config: {
      forge: { kind: "github", repo: REPO, api_url: hub.api_url, token_env: "HUB_ACCESS", ...forge },
      autonomy: { work: "auto", ...autonomy },
    },
  });
  git(loop.dir, "push", "--quiet", hub.bare, "main");
  const why = async () => (await loop.run()).waiting.map((each) => each.why).join("\n");
  return { ...loop, hub, why, branch: `hearsay/${loop.task_id}` };
}

test("one pull request survives a lost answer, waits for reviews, checks and the queue, and is released", async () => {
  const { hub, dir, task, task_id, call, run, why, merge } = await onGithub(
    { merge: "auto" },
    { required_checks: ["lint"] },
    { triage: { goal: "Fixes #7 for @everyone" } },
  );
  Object.assign(hub, { protection: ["test"], ruleset: ["build"], queue: "ruleset", loseAnswer: "POST /pulls" });
  write(dir, { ".git/hooks/pre-push": "#!/bin/sh\nenv > hook-ran\n" });
  chmodSync(join(dir, ".git/hooks/pre-push"), 0o755);
  expect(await why()).toContain("not yet published");
  await expect(merge()).rejects.toThrow("is not published");
  expect(hub.inBare("branch")).toBe("* main");

  await expect(call("task publish", { task_id })).rejects.toMatchObject({ code: "connection_lost" });
  expect(await why()).toContain("lint (absent), test (absent) and build (absent)");
  expect(hub.pulls).toHaveLength(1);
  const { title, body } = hub.pulls[0];
  expect(body).toMatch(new RegExp(`every space.*\nHearsay-Task: ${task_id}$`, "s"));
  expect(title + body + hub.inBare("log", "--all", "--format=%B")).not.toMatch(/#\d|@\w|three words|Links are broken/);

  const sha = (await task()).head;
  hub.checkRuns = [
    { sha, name: "lint", conclusion: "skipped" },
    { sha, name: "test", conclusion: null },
  ];
  hub.statuses = [{ sha: "0".repeat(40), context: "build", state: "success" }];
  expect(await why()).toContain("lint (skipped), test (pending) and build (absent)");
  hub.checkRuns.push({ sha, name: "lint", conclusion: "success" }, { sha, name: "test", conclusion: "skipped" });
  hub.statuses[0].sha = sha;
  hub.reviews = ["CHANGES_REQUESTED", "COMMENTED"].map((state) => ({ state, user: { login: "kim" } }));
  await expect(merge()).rejects.toThrow("kim requested changes");
  hub.reviews.push({ state: "APPROVED", user: { login: "kim" } });
  expect(await why()).toContain("is queued, and not yet merged");

  hub.requests.length = 0;
  await call("status", {});
  await call("run", { dry_run: true });
  expect([(await task()).landed, hub.requests]).toEqual([null, []]);

  const landed = hub.squash(1, "Squashed by a person, without the trailer");
  await run();
  git(dir, "tag", "v0.9.0", landed);
  await run();
  const pull_request = { state: "merged", skipped_checks: ["test"] };
  expect(await task()).toMatchObject({ landed, release: null, pull_request });
  hub.inBare("tag", "--annotate", "--message=Release", "v1.0.1", "main");
  await run();
  expect(await task()).toMatchObject({ release: "v1.0.1", verifications: [{ judgement: { verdict: "pass" } }] });
  expect(existsSync(join(dir, "hook-ran"))).toBe(false);
  expect(readFileSync(join(dir, ".git/config"), "utf8")).not.toContain(GIT_PASSWORD);
});

test("a new head replaces ours in the same pull request, but never a stranger's push", async () => {
  const worker = [offers(FIX), offers({ ...FIX, "src/slug.js": `${FIXED}// again\n` })];
  const { hub, dir, task, task_id, call, run, why, merge, branch } = await onGithub(
    { publish: "auto" },
    {},
    { worker },
  );
  await run();
  const first = (await task()).head;
  const theirs = hub.inBare("commit-tree", `${first}^{tree}`, "-p", first, "-m", "Mine");
  hub.inBare("update-ref", `refs/heads/${branch}`, theirs);
  await expect(merge()).rejects.toThrow("voids the approval");
  await expect(call("task publish", { task_id })).rejects.toMatchObject({ code: "foreign_push" });
  expect(await why()).toContain("someone else pushed");
  expect([(await task()).approval, hub.inBare("rev-parse", branch)]).toEqual([null, theirs]);

  hub.inBare("update-ref", `refs/heads/${branch}`, first);
  commit(dir, { "src/slug.js": FIXED.replace("replaceAll", "replace").replace('"-"', "'-'") });
  git(dir, "push", "--quiet", hub.bare, "main");
  await expect(merge()).rejects.toThrow("conflicts");
  await run();
  const { head } = await task();
  expect(head).not.toBe(first);
  expect([hub.pulls.length, hub.inBare("rev-parse", branch)]).toEqual([1, head]);
  expect(hub.pulls[0].body).toContain(head.slice(0, 8));

  await call("task cancel", { task_id, reason: "Not now" });
  await run();
  expect(hub.pulls[0].state).toBe("closed");
});

test("an older server merges it, and a rollback is a pull request too", async () => {
  const { hub, task, task_id, call, run } = await onGithub({ publish: "auto", merge: "auto" });
  hub.isOld = true;
  await run();
  expect((await task()).landed).toBe(hub.inBare("rev-parse", "main"));
  expect(hub.inBare("log", "-1", "--format=%b", "main")).toBe(`Hearsay-Task: ${task_id}`);

  for (const _ of [1, 2])
    await expect(call("task rollback", { task_id })).rejects.toMatchObject({ code: "revert_waiting" });
  expect(hub.pulls).toHaveLength(2);
  hub.squash(2, "Undo it");
  expect(await call("task rollback", { task_id })).toMatchObject({ status: "triaged" });
  expect(hub.inBare("diff", "main~2", "main")).toBe("");
});

test("a refused token is reported without being shown, and a closed pull request returns to triage", async () => {
  const { hub, task, task_id, run, session, clock } = await onGithub({ publish: "auto" });
  await run();
  vi.stubEnv("HUB_ACCESS", "expired-access");
  for (let runs = 0; runs < 6; runs++) {
    const { steps } = await run();
    expect(steps.map(({ message }) => message).join()).toMatch(/the token was refused.*401: Bad credentials/s);
    expect(JSON.stringify(steps)).not.toContain("expired-access");
  }
  vi.stubEnv("HUB_ACCESS", TOKEN);

  const project = await session().project();
  const watching = followForge(true);
  const due = async () => (await watching.survey(project)).map(({ subject }) => subject);
  await watching.run(project, "forge");
  expect(await due()).toEqual([task_id]);
  clock.jump(60_000);
  expect(await due()).toEqual(["forge", task_id]);

  hub.pulls[0].state = "closed";
  await run();
  expect(await task()).toMatchObject({ status: "triaged", landed: null });
});
