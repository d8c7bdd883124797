// Runs in a project that has installed the package; run.sh copies it there.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { prove } from "hearsay-harness";

const { CHECKOUT, NODE_TEST_CONTEXT, NODE_EXTRA_CA_CERTS, ...env } = process.env;
const BIN = resolve("node_modules/.bin/hearsay");
const hearsay = (cwd, ...args) => JSON.parse(execFileSync(BIN, [...args, "--json"], { cwd, env, encoding: "utf8" }));

test("the demo takes a report to its reply", () => {
  const { task, replies } = hearsay(".", "demo", "--dir", "demo");
  assert.equal(task.proof.verdict, "pass");
  assert.ok(replies.length > 0 && replies.every(({ status }) => status === "sent"));
});

test("it serves the dashboard, the API, MCP and metrics", async () => {
  const server = spawn(BIN, ["serve", "--port", "0", "--json"], {
    cwd: "demo",
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  after(() => server.kill());
  const { url, link } = JSON.parse((await once(server.stdout, "data"))[0]);
  async function ask(path, bearer, body) {
    const headers = {
      Authorization: `Bearer ${bearer}`,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream, text/html",
    };
    const response = await fetch(`${url}${path}`, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    assert.equal(response.status, 200, path);
    return response.text();
  }
  const assets = (await ask("/")).match(/\/assets\/[^"]+/g);
  assert.ok(assets.some((path) => path.endsWith(".js")));
  for (const path of assets) assert.notEqual(await ask(path), "");
  const { token } = JSON.parse(await ask("/api/sign-in", link.split("=")[1], {}));
  assert.notDeepEqual(JSON.parse(await ask("/api/inbox", token)), []);
  assert.match(await ask("/metrics", token), /^hearsay_signals [1-9]/m);
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  assert.match(await ask("/mcp", token, { jsonrpc: "2.0", id: 1, method: "initialize", params }), /"serverInfo"/);
  server.kill();
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("a local embedding model runs", () => {
  mkdirSync("embedded");
  const model = join(CHECKOUT, ".counterparts/embeddings/all-MiniLM-L6-v2");
  writeFileSync("embedded/hearsay.yaml", JSON.stringify({ embeddings: { folder: model } }));
  const rows = ["The app crashes when I print a page", "Printing a document makes the program die"];
  writeFileSync("embedded/rows.json", JSON.stringify(rows.map((body) => ({ body, kind: "bug_candidate" }))));
  const { status, stderr } = spawnSync(BIN, ["import", "rows.json"], { cwd: "embedded", env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.match(
    JSON.stringify(hearsay("embedded", "signal", "list").map(({ similar }) => similar)),
    /close in meaning/,
    stderr,
  );
});

test("the library, its types and the schemas are there", async () => {
  await assert.rejects(prove({ cwd: "demo", base: "no-such-branch" }), { name: "HearsayError" });
  for (const name of ["config", "case", "lesson"])
    assert.equal(createRequire(import.meta.url)(`hearsay-harness/schemas/${name}.json`).type, "object");
  const tsc = join(CHECKOUT, "node_modules/.bin/tsc");
  execFileSync(tsc, ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "typed.ts"], {
    stdio: "inherit",
  });
});
