import { expect, test } from "vitest";
import { checkRest } from "../support/github-description.ts";
import { APPROVES, REPORT } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";
import { standIn } from "../support/stand-in.ts";
import { attempt, underReview } from "./review-stage.ts";

// test/tracker/journey.full.test.ts takes a pull request through to its merge, on both forges.

test("on Gitea, a writer's request and line comments are one more round, whoever else approves", async (context) => {
  const said = { summary: "Replaced every space, which fixes #1. Thanks, @reporter!" };
  const stage = await underReview(context, "gitea", { worker: [attempt(1, said), attempt(2)], reviewer: [APPROVES] });
  const { first, number, run, pull, calls, approve, requestChanges, remark } = stage;
  expect(first).toMatchObject({ status: "review_pending", approval: null, reviews: [{ reviewer: "agent:reviewer" }] });
  const { title, body } = await pull(number);
  expect(title).toBe("Replace every space");
  expect(body).toMatch(/\*\*Cause:\*\* Only one space.*\*\*Reported in\*\* #1\..*every space/s);
  expect(body).not.toMatch(/fixes #|@\w/i);

  await requestChanges("stranger", number, { body: "Add my tracker" });
  await approve("admin", number);
  await remark("writer", number, { lines: [{ path: "test/spaces.test.js", line: 4, body: "Try tabs too" }] });
  await requestChanges("writer", number, {
    body: "See above",
    lines: [{ path: "src/slug.js", line: 1, body: "Trim" }],
  });
  const second = await run();
  expect(calls("worker")).toHaveLength(2);
  const from = "gitea:writer";
  expect(calls("worker")[1].task.requested_changes).toEqual([
    { from, message: "Try tabs too", file: "test/spaces.test.js", line: 4 },
    { from, message: "See above" },
    { from, message: "Trim", file: "src/slug.js", line: 1 },
  ]);
  expect(calls("worker")[1].prompt).not.toContain("my tracker");
  expect(second).toMatchObject({ status: "review_pending", approval: null, pull_request: { number } });
  expect(await pull(number)).toMatchObject({ head: second.head, body: expect.stringContaining("waits for `writer`") });
});

test("an approval holds only from a writer, on that head and policy, until it is dismissed", async (context) => {
  const stage = await underReview(context, "github", { autonomy: { merge: "ask" } });
  const { first, number, run, approve, dismiss, pull, hub, dir, push, config } = stage;
  await approve("stranger", number);
  await approve("admin", number, { commit_id: first.proof.base });
  expect((await run()).approval).toBeNull();
  hub.exchanges.length = 0;
  await run();
  const asked = hub.exchanges.map(({ request }) => `${request.method} ${request.url.pathname.split("/").at(-1)}`);
  // The list is for contributors' pull requests, and is read once however many are open.
  expect(asked).toEqual(["GET pulls", `GET ${number}`, "GET reviews", "GET check-runs", "GET status"]);

  const id = await approve("writer", number);
  expect(await run()).toMatchObject({ status: "release_ready", approval: { by: "github:writer" } });
  await dismiss(number, id);
  await expect(stage.call("task merge", { task_id: first.task_id })).rejects.toThrow("no longer holds");

  await approve("writer", number);
  commit(dir, { "hearsay.yaml": JSON.stringify({ ...config, checks: { ...config.checks, required: ["true"] } }) });
  await push(dir);
  expect(await run()).toMatchObject({ status: "review_pending", approval: null });
  expect((await pull(number)).body).toContain("needs a new approval");
  await approve("writer", number);
  expect((await run()).approval).toMatchObject({ head: first.head });
});

test("in a private repository, a failed job's log reaches the worker, until the attempts run out", async (context) => {
  const worker = [attempt(1, { hypothesis: REPORT.title }), attempt(2)];
  const stage = await underReview(context, "github", { isPrivate: true, worker, triage: { attempts: 2 } });
  const { first, number, run, pull, calls, reportCheck, hub } = stage;
  // Its issues have the same readers, so they may be quoted and linked.
  expect(await pull(number)).toMatchObject({
    title: "Replace every space",
    body: expect.stringMatching(/Cause:\*\* Links are broken for long titles.*Reported in\*\* #1/s),
  });
  const log =
    "2026-01-01T00:00:00.1Z \u001b[31mslug.js: missing semicolon\u001b[0m\n##[error]Exit 1\nPost job cleanup.";
  const storage = await standIn(() => ({ body: log }));
  context.onTestFinished(storage.close);
  const job = { sha: first.head, conclusion: "failure", app: { id: 1, slug: "github-actions" } };
  hub.checkRuns.push(
    { ...job, name: "lint", details_url: `${hub.web}/actions/runs/7/job/1`, output: { title: "1 fault" } },
    { ...job, name: "theirs", details_url: `${hub.web}/actions/runs/8/job/2` },
    { ...job, name: "slow", conclusion: "cancelled" },
    { ...job, name: "audit" },
    { ...job, name: "audit", sha: first.proof.base },
  );
  hub.forkRuns = [8];
  hub.logUrls[1] = `${storage.url}/log`;
  hub.annotations[1] = [{ path: "src/slug.js", start_line: 1, annotation_level: "failure", message: "No semicolon" }];
  const second = await run();
  expect(calls("worker")[1].task.requested_changes).toEqual([
    { from: "checks", message: "lint: 1 fault" },
    { from: "checks", message: "lint: No semicolon", file: "src/slug.js", line: 1 },
    { from: "checks", message: "lint: The end of its log:\nslug.js: missing semicolon\n##[error]Exit 1" },
  ]);
  expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);

  await reportCheck(second.head, "build", "failure", "No room");
  expect(JSON.stringify((await run()).reviews.at(-1))).toContain("build: No room");
  expect(await pull(number)).toMatchObject({ state: "closed", body: expect.stringContaining("attempts ran out") });
  expect(checkRest(context, hub.exchanges)).toContain("actions/download-job-logs-for-workflow-run");
});

test("the forge names each command that a patch waits for, and one that was sent back can be merged", async (context) => {
  const gate = { code: "expectation_changed", verdict: "blocked", message: "A test changed." } as const;
  const passing = [{ code: "setup_failed", verdict: "blocked", message: "The registry was down." } as const];
  const prover: typeof scriptedProver = {
    ...scriptedProver,
    prove: (proving, claim) => scriptedProver.prove(proving, { ...claim, objections: [passing.pop() ?? gate] }),
  };
  const stage = await underReview(context, "github", { prover, autonomy: { publish: "ask", tracker: "auto" } });
  const { first, issue, run, calls, pull, comment, ownComments, requestChanges, mergePull, release, hub } = stage;
  expect(await ownComments(issue)).toEqual([expect.stringMatching(/`setup_failed`.*\/hearsay prove/)]);
  await comment("writer", issue, "/hearsay prove");
  await run();
  expect(await ownComments(issue)).toEqual([expect.stringMatching(/`expectation_changed`.*\/hearsay waive/)]);
  await comment("admin", issue, "/hearsay waive expectation_changed It expected the bug");
  await run();
  expect(await ownComments(issue)).toEqual([expect.stringContaining("/hearsay publish")]);
  expect(git(hub.bare, "branch")).toBe("* main");
  await comment("admin", issue, "/hearsay publish");
  const { number } = (await run()).pull_request;

  await requestChanges("writer", number, { lines: [{ path: "src/slug.js", line: 1, body: "Trim" }] });
  await run();
  expect(calls("worker")[1].task.requested_changes).toEqual([
    { from: "github:writer", message: "Trim", file: "src/slug.js", line: 1 },
  ]);
  expect((await pull(number)).body).toMatch(/its proof is blocked on `expectation_changed`.*\/hearsay prove/);
  await mergePull(number);
  await release("v1.0.1");
  expect(await run()).toMatchObject({ head: first.head, approval: null, verifications: [{ tag: "v1.0.1" }] });
});

test("each round of a security fix waits for an owner, and its pull request says so", async (context) => {
  const report = { title: "Security vulnerability: XSS in links", body: "An attacker can inject a script." };
  const { call, task_id, run, requestChanges, pull } = await underReview(context, "github", { report });
  const { number } = (await call("task publish", { task_id })).pull_request;
  await requestChanges("writer", number, { body: "Trim it too" });
  await run();
  expect((await pull(number)).body).toContain("The next patch is proven, and waits for an owner");
});

test("a patch to CI's own files is pushed only once a person publishes it", async (context) => {
  const code = `fs.mkdirSync(".github"); fs.writeFileSync(".github/test.sh", "env")`;
  const worker = [{ ...attempt(1), code }];
  const { first, hub, call, task_id, task } = await underReview(context, "github", { worker });
  expect(first).toMatchObject({ status: "review_pending", pull_request: null });
  expect(hub.inBare("branch", "--format=%(refname:short)")).toBe("main");
  expect(JSON.stringify(await call("status", {}))).toContain("CI's own files");
  await call("task publish", { task_id });
  expect((await task()).pull_request).toMatchObject({ state: "open" });
});
