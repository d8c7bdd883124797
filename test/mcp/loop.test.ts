import { existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask, FIX, reportedProblem } from "../support/loop.ts";
import { folder } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";
import { BY_MCP, diffOf, overHttp, overStdio } from "./support.ts";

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
