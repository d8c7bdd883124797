import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Role } from "../../src/core/roles.ts";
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
