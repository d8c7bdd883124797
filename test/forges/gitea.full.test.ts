import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createForge } from "../../src/adapters/forges/index.ts";
import { realSurroundings } from "../../src/adapters/sources/configured.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { startGitea } from "../support/gitea.ts";
import { acceptedTask, REPORT } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";

test("on a real Gitea, an issue becomes a pull request, a squash, a verified release and one reply", async (context) => {
  const { url, tokens, api, createRepository } = await startGitea(context);
  const { repo, remoteAs } = await createRepository("slugs");
  const owner = (method: string, path: string, body?: object) => api("admin", method, `/repos/${repo}${path}`, body);
  vi.stubEnv("FORGE_ACCESS", tokens.bot);
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const report = await api("reporter", "POST", `/repos/${repo}/issues`, { title: REPORT.title, body: REPORT.body });
  const site = { kind: "gitea", url, repo, token_env: "FORGE_ACCESS" };
  const { dir, run, task, task_id, call, calls, session } = await acceptedTask({
    prover: realProver,
    reports: null,
    sender: null,
    config: {
      sources: [site],
      forge: site,
      autonomy: { work: "auto", merge: "auto" },
    },
  });
  const start = git(dir, "rev-parse", "main");
  git(dir, "push", "--quiet", remoteAs("admin"), "main");
  while ((await owner("GET", "")).empty) await sleep(100);
  await owner("POST", "/branch_protections", {
    rule_name: "main",
    enable_status_check: true,
    status_check_contexts: ["ci / *"],
    required_approvals: 1,
  });
  expect((await call("doctor", {})).checks).toContainEqual(expect.objectContaining({ topic: "forge", result: "ok" }));
  const why = async () => (await run()).waiting.map((each) => each.why).join("\n");

  expect(await why()).toContain("not yet published");
  expect(JSON.stringify(calls("worker"))).not.toContain(tokens.bot);
  const { head, pull_request } = await call("task publish", { task_id });
  const pull = `/pulls/${pull_request.number}`;
  expect(pull_request.objection).toContain("ci / * (absent)");
  expect((await owner("GET", pull)).body).toContain("every space");

  await owner("POST", `/statuses/${head}`, { context: "ci / test (push)", state: "failure" });
  await owner("POST", `/statuses/${head}`, { context: "ci / test (push)", state: "success" });
  expect(await why()).toMatch(/refused: .*approvals/i);
  await owner("POST", `${pull}/reviews`, { event: "REQUEST_CHANGES", body: "Wait" });
  expect(await why()).toContain("owner requested changes");
  expect((await task()).pull_request.change_requests).toEqual([{ by: "owner", text: "Wait" }]);
  await owner("POST", `${pull}/reviews`, { event: "APPROVED" });
  await owner("POST", `/statuses/${head}`, { context: "ci / docs (push)", state: "skipped" });
  await owner("PATCH", "/branch_protections/main", { require_signed_commits: true });
  expect(await why()).toContain("requires signed commits");
  await owner("PATCH", "/branch_protections/main", { require_signed_commits: false });
  expect(await why()).toContain("no v* tag has it yet");
  expect((await task()).pull_request.skipped_checks).toEqual(["ci / docs (push)"]);
  const { landed } = await task();
  expect(landed).toBe((await owner("GET", "/branches/main")).commit.id);
  expect(landed).not.toBe(head);

  await owner("POST", "/releases", { tag_name: "v1.0.1", target_commitish: "main" });
  await run();
  expect(await task()).toMatchObject({ release: "v1.0.1", verifications: [{ judgement: { verdict: "pass" } }] });
  expect([git(dir, "rev-parse", "main"), git(dir, "tag"), git(dir, "branch")]).toEqual([start, "", "* main"]);
  expect(existsSync(join(dir, ".git/FETCH_HEAD"))).toBe(false);

  const replies = () => owner("GET", `/issues/${report.number}/comments`);
  expect(await replies()).toEqual([]);
  await call("outbox approve", { all: true });
  await run();
  await call("collect", { sweep: true });
  expect(await run()).toMatchObject({ signals: 1, problems: { closed: 1 } });
  expect(await replies()).toMatchObject([{ user: { login: "bot" }, body: expect.stringContaining("v1.0.1") }]);

  // A person's pull request of two commits, merged by rebase
  await owner("DELETE", "/branch_protections/main");
  const issue = await owner("POST", "/issues", { title: "Typos" });
  commit(dir, { "a.md": "a" }, "One");
  commit(dir, { "b.md": "b" }, "Two");
  git(dir, "push", "--quiet", remoteAs("admin"), "main:typos");
  await sleep(1000);
  const theirs = await owner("POST", "/pulls", {
    head: "typos",
    base: "main",
    title: "T",
    body: `Fixes #${issue.number}`,
  });
  await vi.waitFor(() => owner("POST", `/pulls/${theirs.number}/merge`, { Do: "rebase" }), {
    timeout: 20_000,
    interval: 500,
  });
  const forge = createForge(await session().settings(), realSurroundings(dir, context.signal));
  expect(await forge.mergedPulls("2000-01-01T00:00:00Z")).toMatchObject([
    { number: pull_request.number, author: "bot", before: start, landed, closes: [] },
    { number: theirs.number, author: "owner", before: landed, closes: [issue.number] },
  ]);
  expect(await forge.findPull(`hearsay/${task_id}`, "2000-01-01T00:00:00Z")).toMatchObject({ state: "merged", landed });
}, 180_000);
