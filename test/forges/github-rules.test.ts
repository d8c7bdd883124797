import { describe, expect, test } from "vitest";
import { APP, openPullRequest } from "./github-stage.ts";

const like = (pattern: RegExp) => expect.stringMatching(pattern);

describe("checks", () => {
  test("are not asked for when none is required", async () => {
    const { hub, blocker, doctor } = await openPullRequest({ forbidden: ["check-runs", "status"] });
    expect([await blocker(), await doctor()]).toEqual([null, [like(/^ok/)]]);
    expect(hub.requests.join()).not.toMatch(/check-runs|status/);
  });

  test("count by their newest run, and one app's run does not hide another's", async () => {
    const { hub, ran, blocker } = await openPullRequest({ ruleset: ["test"] });
    ran("test", "cancelled");
    ran("test", "success");
    expect(await blocker()).toBeNull();
    ran("test", null);
    expect(await blocker()).toContain("test (pending)");
    hub.checkRuns.at(-1).conclusion = "failure";
    ran("test", "success", 2);
    expect(await blocker()).toContain("test (failed)");
  });

  test("of one name that ran side by side all count, until a later run repeats them", async () => {
    const { hub, ran, blocker } = await openPullRequest({}, { required_checks: ["test"] });
    const during = (from: number, to: number) => ({
      started_at: `2026-06-01T00:0${from}:00Z`,
      completed_at: `2026-06-01T00:0${to}:00Z`,
    });
    ran("test", null);
    ran("test", "success");
    Object.assign(hub.checkRuns[1], during(1, 2));
    expect(await blocker()).toContain("test (pending)");
    Object.assign(hub.checkRuns[0], during(0, 3), { conclusion: "cancelled" });
    expect(await blocker()).toBeNull();
    hub.checkRuns[0].conclusion = "failure";
    expect(await blocker()).toContain("test (failed)");
    ran("test", "success");
    Object.assign(hub.checkRuns[2], during(4, 5));
    expect(await blocker()).toBeNull();
  });

  test.each(["behind", "draft", "unknown"])(
    "that are hidden have not passed in the state %s",
    async (mergeableState) => {
      const { ran, blocker } = await openPullRequest({
        protection: ["test"],
        forbidden: ["check-runs"],
        mergeableState,
      });
      ran("test", "failure");
      expect(await blocker()).toContain("test (hidden from the token)");
    },
  );

  test.each([
    [{ protection: ["test"] }, {}],
    [{}, { required_checks: ["test*"] }],
  ])("that are hidden are not vouched for by a status that passed: %o %o", async (state, settings) => {
    const { hub, pull, ran, blocker } = await openPullRequest({ ...state, forbidden: ["check-runs"] }, settings);
    hub.statuses.push({ sha: pull.head, context: "test", state: "success" });
    ran("test", "failure");
    expect(await blocker()).toContain("(hidden from the token)");
  });

  test("may be skipped or neutral, unless forge.required_checks names them", async () => {
    const state = { ruleset: ["docs", "lint"], protection: ["scan"] };
    const { ran, blocker } = await openPullRequest(state, { required_checks: ["lint"] });
    for (const name of ["docs", "lint"]) ran(name, "skipped");
    ran("scan", "neutral");
    expect(await blocker()).toBe("required checks have not passed: lint (skipped)");
  });

  test.each(["check-runs", "status"])("are left to GitHub when the token may not read %s", async (list) => {
    const state = { protection: ["test"], forbidden: [list], isAdmin: true };
    const { hub, pull, ran, blocker, doctor } = await openPullRequest(state);
    expect(await blocker()).toMatch(/calls the pull request \w+, and .*test \(hidden from the token\)/);
    if (list === "status") hub.statuses.push({ sha: pull.head, context: "test", state: "success" });
    else ran("test", "success");
    expect([await blocker(), await doctor()]).toEqual([null, [like(/^ok/), like(/^note: .*GitHub decides/)]]);
  });

  test("that only Hearsay requires never pass unseen", async () => {
    const stage = await openPullRequest({ forbidden: ["check-runs"] }, { required_checks: ["test"] });
    stage.ran("test", "success");
    expect(await stage.blocker()).toMatch(/test \(hidden from the token\).*hearsay doctor/);
    expect((await stage.doctor())[1]).toMatch(/^problem: .*check runs.*forge\.app/);
    stage.hub.statuses.push({ sha: stage.pull.head, context: "test", state: "success" });
    expect(await stage.blocker()).toBeNull();
  });
});

describe.each([{ queue: "ruleset" }, { queue: "protection" }, { queue: "ruleset", isOld: true }])("%o", (state) => {
  test("queues the exact head, and passes on a refusal", async () => {
    const { hub, forge, pull, ran, merge } = await openPullRequest({ ...state, ruleset: ["test"] });
    expect(await merge()).toEqual({ accepted: false, reason: "Required status checks have not succeeded." });
    ran("test", "success");
    expect(await forge.mergePull({ ...pull, head: "0".repeat(40) }, {})).toMatchObject({ accepted: false });
    expect([await merge(), hub.pulls[0].isQueued]).toEqual([{ accepted: true }, true]);
  });
});

test.each([
  ["main", "squash", /^note: .*unsigned/, true],
  ["main", "rebase", /^problem: .*forge\.merge_method/, false],
  ["all", "merge", /^problem: .*hearsay\/\*\*/, false],
])("with signed commits on %s, doctor knows what becomes of a %s", async (signed, merge_method, finding, accepted) => {
  const { doctor, merge } = await openPullRequest({ signed }, { merge_method });
  expect((await doctor())[1]).toMatch(finding);
  expect(await merge()).toEqual(accepted ? { accepted } : { accepted, reason: like(/signatures.*does not sign/) });
});

test("an App reaches git and the API, and is told which permissions it lacks", async () => {
  const { hub, doctor, merge } = await openPullRequest({}, APP);
  expect([await doctor(), await merge()]).toEqual([[like(/^ok/)], { accepted: true }]);
  hub.appPermissions = { contents: "write", pull_requests: "read" };
  expect(await doctor()).toContainEqual(like(/^problem: .*Give the App 1 write access to pull requests/));
});
