import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test, vi } from "vitest";
import { installed } from "../support/counterparts.ts";
import { FIX, PRODUCT, REPORT } from "../support/loop.ts";
import { openProject, testProject } from "../support/project.ts";
import { commit, git } from "../support/repository.ts";
import { type StandInRequest, standIn } from "../support/stand-in.ts";
import { openReviewScene } from "../tracker/review-scene.ts";
import { runWorkflow } from "./runner.ts";

const isWrite = ({ method, url }: StandInRequest) => method !== "GET" && !url.pathname.endsWith("/git-upload-pack");

/** A repository on a real Gitea, with the workflow that `init` wrote. Jobs reach it through a relay that sees their writes. */
async function repositoryWithWorkflow(context: TestContext, forge: object = {}) {
  const scene = await openReviewScene(context, "gitea");
  const relay = { writes: [] as string[], afterWrite: (_line: string) => {} };
  const server = await standIn(async (request) => {
    const { method, url, bytes } = request;
    const { host: _, "transfer-encoding": _coding, connection: _connection, ...headers } = request.headers;
    const body = method === "GET" ? undefined : bytes;
    const answer = await fetch(`${scene.gitea.url}${url.pathname}${url.search}`, { method, headers, body });
    const content = Buffer.from(await answer.arrayBuffer());
    if (isWrite(request)) relay.afterWrite(relay.writes[relay.writes.push(`${method} ${url.pathname}`) - 1]);
    const passed = [...answer.headers].filter(([name]) => !/^(transfer-encoding|content-length)$/.test(name));
    return { status: answer.status, headers: Object.fromEntries(passed), body: content };
  });
  context.onTestFinished(server.close);
  const site = { kind: "gitea", url: server.url, repo: scene.repo };
  const config = {
    owners: ["owner"],
    checks: { test: { runner: "node", command: "node --test" } },
    sources: [site],
    forge: { ...site, ...forge },
    autonomy: { publish: "auto", reply: "auto", tracker: "auto" },
  };
  const { dir, call } = testProject(config, PRODUCT, { databaseUrl: "" });
  const { file } = (await call("init", { workflow: true })).workflow;
  commit(dir, {});
  await scene.push(dir);
  const run = {
    workflow: readFileSync(join(dir, file), "utf8"),
    cloneUrl: `${scene.gitea.url}/${scene.repo}.git`,
    secrets: { HEARSAY_STORE_KEY: "made-up key for these tests", HEARSAY_GITEA_TOKEN: scene.tokens.bot },
  };
  async function succeed() {
    const { results, log } = await runWorkflow(run);
    expect(Object.values(results), log).not.toContain("failure");
    return { jobs: Object.keys(results), log };
  }
  return { ...scene, dir, relay, run, succeed };
}

test("killed and overlapping jobs carry out a command once, and a job with nothing new writes nothing", async (context) => {
  const { relay, run, succeed, ...scene } = await repositoryWithWorkflow(context);
  const withoutKey = await runWorkflow({ ...run, secrets: { ...run.secrets, HEARSAY_STORE_KEY: "" } });
  expect(withoutKey).toMatchObject({ results: { loop: "failure" }, log: expect.stringContaining("HEARSAY_STORE_KEY") });
  await succeed();
  const issue = await scene.openIssue();
  const command = await scene.comment("admin", issue, "/hearsay accept No link has a space");
  await scene.comment("admin", issue, "/hearsay acept");

  // The forge has carried the write out, and the job dies before it hears so.
  for (let lives = 1, wasKilled = true; wasKilled; lives++) {
    let [kill, writes] = [() => {}, 0];
    wasKilled = false;
    relay.afterWrite = (line) => {
      if (!(process.env.HEARSAY_KILLS === "all" ? ++writes === lives : line.endsWith("/comments"))) return;
      wasKilled = true;
      kill();
    };
    const onStep = (given: () => void) => {
      kill = given;
    };
    await runWorkflow({ ...run, onStep });
    expect(wasKilled || lives > 1).toBe(true);
    if (process.env.HEARSAY_KILLS !== "all") break;
  }
  relay.afterWrite = () => {};
  const logs = await Promise.all([succeed(), succeed()]);
  const comments = await scene.ownComments(issue);
  expect(comments).toHaveLength(2);
  expect(comments.filter((body) => body.includes("/hearsay help"))).toHaveLength(1);
  expect(await scene.reactions(command)).toEqual(["+1"]);
  expect(logs.map(({ log }) => log).join()).not.toContain(REPORT.title);

  relay.writes.length = 0;
  expect(await succeed()).toMatchObject({ jobs: ["loop"] });
  expect(relay.writes).toEqual([]);
  expect(git(scene.dir, "ls-remote", run.cloneUrl, "refs/hearsay/*")).toMatch(/^\w+\trefs\/hearsay\/store$/);
});

test("a fork's pull request is proven in the job that has no secret, and recorded by the next", async (context) => {
  const { succeed, dir, api, ...scene } = await repositoryWithWorkflow(context, { review: "forge" });
  await openProject(dir, { databaseUrl: "", storeKey: scene.run.secrets.HEARSAY_STORE_KEY }).call("run", {
    once: true,
  });
  const issue = await scene.openIssue();
  await api("stranger", "POST", "/forks", {});
  const head = commit(dir, FIX, "Replace every space");
  git(dir, "push", "--quiet", scene.remote.replace("/owner/", "/reporter/"), "HEAD:refs/heads/spaces");
  const pull = { title: "Replace every space", body: `Fixes #${issue}`, base: "main", head: "reporter:spaces" };
  const { number } = await vi.waitFor(() => api("stranger", "POST", "/pulls", pull), 30_000);
  await scene.approve("writer", number);

  const { jobs, log } = await succeed();
  expect(jobs).toEqual(["loop", "prove", "record"]);
  expect(log).not.toContain('"step":"prove_fork"');
  expect(await api("admin", "GET", `/commits/${head}/status`), log).toMatchObject({ state: "success" });
});

test.for(["github", "gitea"])("actionlint accepts the workflow for %s", async (kind, context) => {
  const forge = { kind, repo: "acme/slugs", ...(kind === "gitea" && { url: "http://127.0.0.1:9" }) };
  const { dir, call } = testProject({ forge }, {}, { databaseUrl: "" });
  const { file } = (await call("init", { workflow: true })).workflow;
  const linted = spawnSync(installed(context, "actionlint/bin/actionlint"), [file], { cwd: dir });
  expect({ status: linted.status, said: `${linted.stdout}${linted.stderr}` }).toEqual({ status: 0, said: "" });
});
