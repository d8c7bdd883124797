import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { expect, test, vi } from "vitest";
import { sourceState } from "../../src/store/sources.ts";
import { cli } from "../support/cli.ts";
import { onPath } from "../support/counterparts.ts";
import { testProject } from "../support/project.ts";
import { type Served, serveProject } from "../support/server.ts";
import { standIn } from "../support/stand-in.ts";

const PATIENCE = { timeout: 90_000, interval: 250 };

function processes() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state?.startsWith("Z"));
}
const isAlive = (pid: number) => processes().some(([each]) => Number(each) === pid);

function engineOf({ child }: Served) {
  return vi.waitUntil(
    () => Number(processes().find((words) => Number(words[1]) === child.pid && words.includes("--watch"))?.[0]),
    PATIENCE,
  );
}

test("the engine screens what comes in, is restarted, and stops with the server", async (context) => {
  onPath(context, "ps");
  const served = await serveProject(testProject().dir, { engine: true });
  const first = await engineOf(served);
  process.kill(first, "SIGKILL");
  await vi.waitFor(() => expect(served.output.stderr).toContain("The engine stopped"), PATIENCE);
  const owner = await served.token("owner");
  await served.call(owner, "intake", { body: "The app crashes with an error whenever I export a note." });
  await vi.waitFor(async () => expect(await (await served.call(owner, "inbox")).json()).toHaveLength(1), PATIENCE);

  const second = await engineOf(served);
  const stream = await served.call(owner, "events");
  const { status, json } = await served.stop();
  expect([status, json().url, isAlive(second)]).toEqual([0, served.url, false]);
  expect(await stream.text()).toContain("listening");
});

test("a server that is killed leaves no engine behind", async (context) => {
  onPath(context, "ps");
  const served = await serveProject(testProject().dir, { engine: true });
  const engine = await engineOf(served);
  served.child.kill("SIGKILL");
  await vi.waitFor(() => expect(isAlive(engine)).toBe(false), PATIENCE);
});

test("a busy port is named, with the cure", async () => {
  const { port } = new URL((await standIn(() => ({}))).url);
  const { status, stderr } = await cli(testProject().dir, "serve", "--port", port);
  expect([status, stderr]).toEqual([3, expect.stringMatching(new RegExp(`Port ${port} .* in use[^]*--port`))]);
});

test("a signed webhook needs no token, and wakes its source", async () => {
  const api_url = (await standIn(() => ({}))).url;
  const project = testProject({ sources: [{ kind: "github", repo: "acme/app", api_url, webhook: {} }] });
  const served = await serveProject(project.dir, { env: { GITHUB_WEBHOOK_SECRET: "s" } });
  const { db } = (await project.session().project()).store;
  async function deliver(full_name: string, secret: string) {
    const body = JSON.stringify({ action: "opened", repository: { full_name } });
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "x-github-event": "issues", "x-hub-signature-256": signature };
    const { status } = await fetch(`${served.url}/api/webhooks/github`, { method: "POST", headers, body });
    return [status, (await sourceState(db, "github:acme/app")).woken];
  }
  expect(await deliver("acme/app", "wrong")).toEqual([401, "no"]);
  expect(await deliver("acme/other", "s")).toEqual([204, "no"]);
  expect(await deliver("acme/app", "s")).toEqual([202, "read"]);
});
