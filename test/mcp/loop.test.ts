import { existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Role } from "../../src/core/roles.ts";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask, FIX, reportedProblem, TEST_ONLY } from "../support/loop.ts";
import { folder, write } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";
import { honest } from "../triage/support.ts";
import { BY_MCP, diffOf, overHttp, overStdio } from "./support.ts";

const TRANSPORTS = {
  stdio: async (dir: string) => (role: Role) => overStdio(dir, ["--role", role, "--name", role]),
  async HTTP(dir: string) {
    const served = await serveProject(dir);
    return async (role: Role) => overHttp(served.url, await served.token(role, "public"));
  },
};

describe.each(["stdio", "HTTP"] as const)("over %s", (transport) => {
  test("agents take a problem from its report to an approved fix", async () => {
    const loop = await reportedProblem({ ...BY_MCP, config: { autonomy: { accept: "auto" } } });
    const as = await TRANSPORTS[transport](loop.dir);
    const [triager, worker, reviewer] = await Promise.all([as("triager"), as("worker"), as("reviewer")]);

    const [{ cluster_id }] = await triager.call("search", { query: "space" });
    const answer = honest(await triager.call("triage_brief", { cluster_id }));
    expect(await triager.call("triage", { cluster_id, answer })).toMatchObject({ status: "applied" });

    const [{ task_id }] = await worker.call("task_list", { status: "accepted" });
    const { workspace, base } = await worker.call("task_claim", { task_id });
    expect(workspace === null).toBe(transport === "HTTP");
    const { claimed_until } = await worker.call("task_renew", { task_id });
    expect(Date.parse(claimed_until)).toBeGreaterThan(Date.now());

    const messages: unknown[] = [];
    const submit = (files: Record<string, string>) => {
      if (workspace) write(workspace, files);
      const input = { task_id, patch: workspace ? undefined : diffOf(loop.dir, files) };
      return worker.call("task_submit", input, { onprogress: ({ message }) => messages.push(message) });
    };
    expect((await submit(TEST_ONLY)).proof.verdict).toBe("fail");
    expect((await worker.call("task_prove", { task_id })).proof.verdict).toBe("fail");
    expect(await submit(FIX)).toMatchObject({ status: "review_pending", base, proof: { verdict: "pass" } });
    expect(messages[0]).toContain(task_id);

    const { head, diff } = await reviewer.call("task_diff", { task_id });
    expect(diff).toContain("replaceAll");
    const review = { task_id, verdict: "approve" };
    expect((await reviewer.refusal("task_review", review)).message).toContain("head");
    expect((await reviewer.refusal("task_review", { ...review, head: base })).code).toBe("head_changed");
    expect((await worker.refusal("task_review", { ...review, head })).code).toBe("forbidden");
    expect((await reviewer.call("task_review", { ...review, head })).approval.head).toBe(head);
    expect((await loop.call("task merge", { task_id })).landed).toBeTruthy();
    expect([triager, worker, reviewer].flatMap(({ faults }) => faults)).toEqual([]);
  });

  test("a cancelled call stops its checks and frees the task", async () => {
    const started = join(folder(), "started");
    const checks = { setup: `touch ${started} && sleep 600`, test: { runner: "node", command: "node --test" } };
    const { dir, task_id, task, call } = await acceptedTask({ ...BY_MCP, config: { checks } });
    const worker = await (await TRANSPORTS[transport](dir))("worker");
    await worker.call("task_claim", { task_id });
    const stop = new AbortController();
    const submitted = worker.call("task_submit", { task_id, patch: diffOf(dir, FIX) }, { signal: stop.signal });
    await expect.poll(() => existsSync(started), { timeout: 60_000 }).toBe(true);
    stop.abort();
    await expect(submitted).rejects.toThrow();
    await expect.poll(async () => (await call("status", {})).due.length, { timeout: 60_000 }).toBe(1);
    expect((await task()).attempts).toMatchObject([{ status: "submitted", proof: null }]);
    expect(await worker.call("task_list")).toHaveLength(1);
  });
});

test("a change of role does not let an agent approve its own patch", async () => {
  const { dir, task_id } = await acceptedTask(BY_MCP);
  const [worker, reviewer] = await Promise.all([overStdio(dir), overStdio(dir, ["--role", "reviewer"])]);
  await worker.call("task_claim", { task_id });
  const { head } = await worker.call("task_submit", { task_id, patch: diffOf(dir, FIX) });
  expect((await reviewer.refusal("task_review", { task_id, head, verdict: "approve" })).code).toBe("self_review");
});

test("a person gives an agent no role that they lack, and stdout stays empty", async () => {
  const { dir } = await reportedProblem({ ...BY_MCP, config: { owners: ["owner@example.com"] } });
  const refused = await cli(dir, "mcp", "--role", "owner");
  expect(refused).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("cannot give it") });
  expect(await startCli(dir, ["mcp"]).finished).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("worker"),
  });
});

test.runIf(process.platform === "linux")("with no sandbox, an agent runs no code", async () => {
  const { dir, task_id } = await acceptedTask({ ...BY_MCP, config: { sandbox: "auto" } });
  const PATH = folder();
  const places = String(process.env.PATH).split(delimiter);
  symlinkSync(String(places.map((place) => join(place, "git")).find(existsSync)), join(PATH, "git"));
  const agent = await overStdio(dir, ["--role", "owner"], { PATH });
  const calls = {
    prove: { base: "main" },
    verify: { all: true },
    task_submit: { task_id },
    task_prove: { task_id },
    task_review: { task_id, verdict: "approve", head: "abcdef0" },
  };
  for (const [name, input] of Object.entries(calls)) expect((await agent.refusal(name, input)).code).toBe("no_sandbox");
});

test("over HTTP every request needs a live token, and a session belongs to one", async () => {
  const loop = await reportedProblem(BY_MCP);
  const { url, token } = await serveProject(loop.dir);
  await expect(overHttp(url, "made-up")).rejects.toMatchObject({ code: 401 });
  const own = (await cli(loop.dir, "token", "create", "agent", "--role", "triager", "--json")).json();
  const agent = await overHttp(url, own.token);
  const headers = {
    Authorization: `Bearer ${await token("worker")}`,
    "Mcp-Session-Id": String(agent.client.transport?.sessionId),
  };
  expect((await fetch(`${url}/mcp`, { method: "DELETE", headers })).status).toBe(404);
  expect(await agent.call("inbox")).toHaveLength(1);
  await loop.call("token revoke", { name: "agent" });
  await expect(agent.call("inbox")).rejects.toMatchObject({ code: 401 });
});
