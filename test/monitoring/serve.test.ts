import { expect, test, vi } from "vitest";
import { cli, startCli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { folder, write } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";

const lines = (stderr: string) =>
  stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a server is ready, is measured behind a token, and logs JSON with no feedback or token", async () => {
  const { dir } = testProject();
  const served = await serveProject(dir, { engine: true, args: ["--log-format", "json"] });
  const token = await served.token("owner");
  const get = (path: string, bearer?: string) =>
    fetch(served.url + path, { headers: bearer ? { Authorization: `Bearer ${bearer}` } : {} });

  expect(await (await get("/readyz")).json()).toMatchObject({ status: "ready" });
  await served.call(token, "intake", { title: "Zebra export crashes", body: "The zebra export crashes every time" });
  await served.call(token, "inbox?query=zebra");
  await get(`/zebra/${token}`);
  await vi.waitFor(() => expect(served.output.stderr).toContain('"step":"group'), { timeout: 120_000 });

  expect((await get("/metrics")).status).toBe(401);
  expect((await get("/metrics", await served.token("intake"))).status).toBe(403);
  const scraped = await get("/metrics", token);
  expect(scraped.headers.get("Content-Type")).toContain("text/plain; version=0.0.4");
  expect(await scraped.text()).toContain("\nhearsay_signals 1\n");
  expect((await cli(dir, "metrics")).stdout).toContain("\nhearsay_signals 1\n");

  write(dir, { "hearsay.yaml": `sources: [{ kind: github, repo: a/b, ${token}: 1 }]` });
  const unready = await get("/readyz");
  expect([unready.status, await unready.json()]).toMatchObject([503, { checks: { store: true, config: false } }]);
  expect((await get("/healthz")).status).toBe(200);

  const { stderr } = await served.stop();
  expect(stderr).not.toMatch(/zebra/i);
  expect(stderr).not.toContain(token);
  const request = { event: "request", route: "/api/intake", status: 200, actor: expect.stringMatching(/^token:/) };
  expect(lines(stderr)).toContainEqual(expect.objectContaining(request));
  expect(lines(stderr)).toContainEqual(expect.objectContaining({ level: "info", event: "step", result: "done" }));
});

test("the variable selects the format too, and a failure is logged by its code", async () => {
  const run = (format: string) => startCli(folder(), ["run", "--watch"], { HEARSAY_LOG_FORMAT: format }).finished;
  const { status, stdout, stderr } = await run("json");
  expect(lines(stderr)).toMatchObject([{ level: "error", event: "exit", code: "no_project" }]);
  expect([status, stdout]).toEqual([2, expect.stringContaining("hearsay init")]);
  expect(await run("xml")).toMatchObject({ status: 2, stderr: expect.stringContaining("HEARSAY_LOG_FORMAT") });
});
