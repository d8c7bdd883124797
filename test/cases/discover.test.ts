import { existsSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Case } from "../../src/core/cases/case.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { repository, write } from "../support/repository.ts";

const OPENAPI = `openapi: 3.0.3
servers: [{ url: "https://shop.example/v1" }]
paths:
  /orders:
    post:
      summary: Place an order
      requestBody: { content: { application/json: { example: { sku: tea } } } }
      responses: { 202: { description: Queued } }
  /orders/{number}:
    parameters: [{ $ref: "#/components/parameters/Number" }]
    get: { responses: { 200: { description: Found } } }
  /orders/latest:
    get: { responses: { 200: { description: Found } } }
components:
  parameters:
    Number: { name: number, in: path, schema: { example: 7 } }
`;

const line = (request: string, status = 200) =>
  `192.0.2.7 - - [20/Oct/2026:09:00:00 +0000] "${request} HTTP/1.1" ${status} 5\n`;
const LOG = [
  line("GET /v1/orders/1001?token=hush"),
  line("GET /orders/1002"),
  line("POST /v1/orders", 500),
  line("GET /users/ann/avatar"),
  line("GET /app.3f9c2a.js"),
  line("GET /wp-login.php", 404),
].join("");

const span = (spanId: string, parentSpanId: string, kind: number, attributes: object, more = {}) => ({
  ...{ traceId: "t1", spanId, parentSpanId, kind, name: "work", ...more },
  attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
});
const otlp = (...spans: object[]) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

test("joins what is promised with what is used, and keeps each candidate once", async () => {
  const { call, dir } = testProject({}, { "api/shop.yaml": OPENAPI });
  write(dir, { "access.1": gzipSync(LOG) });
  const found = await call("case discover", { files: ["access.1"] });

  expect(found.candidates.map(({ entrypoint, uses }) => [entrypoint, uses])).toEqual([
    ["http POST /v1/orders", 1],
    ["http GET /v1/orders/{number}", 2],
    ["http GET /v1/orders/latest", 0],
    ["http GET /users/{id}/avatar", 1],
  ]);
  expect(found).toMatchObject({
    created: 4,
    left_out: 2,
    used_not_promised: [{ entrypoint: "http GET /users/{id}/avatar" }],
  });
  expect(JSON.stringify(found)).not.toMatch(/hush|\bann\b|100[12]|192\.0/);
  const [post, get] = found.candidates.map(({ draft_case, priority }) => Case.parse({ ...draft_case, priority }));
  expect(post).toMatchObject({ priority: "P0", trigger: { http: { method: "POST", json: { sku: "tea" } } } });
  expect(JSON.stringify(get?.trigger)).toContain("/v1/orders/7");

  write(dir, {
    "hearsay/cases/get.yaml": JSON.stringify({ ...found.candidates[1]?.draft_case, origin: null, priority: "P2" }),
  });
  const again = await call("case discover", { files: ["access.1"] });
  expect(again).toMatchObject({
    created: 0,
    covered: [{ entrypoint: "http GET /v1/orders/{number}", admitted: false }],
  });
  expect(again.candidates).toHaveLength(3);
});

test("follows a trace across files and through a queue to what it writes", async () => {
  const queue = { "messaging.destination.name": "exports" };
  const { call } = testProject(
    {},
    {
      worker: otlp(
        span("c", "", 5, queue, { traceId: "t2", links: [{ traceId: "t1", spanId: "b" }] }),
        span("d", "c", 3, { "db.statement": "INSERT INTO files VALUES ('hush')" }, { traceId: "t2" }),
        span("e", "c", 3, { "db.statement": "SELECT 1 FROM people FOR UPDATE" }, { traceId: "t2" }),
      ),
      web: otlp(
        span("a", "", 2, { "http.method": "POST", "http.route": "/teams/:team/export" }),
        span("b", "a", 4, queue),
      ),
    },
  );
  const { candidates } = await call("case discover", { files: ["worker", "web"] });
  expect(candidates).toMatchObject([
    {
      entrypoint: "http POST /teams/{id}/export",
      why: "Used 1 time; writes to table files; goes on in the background through exports.",
      draft_case: { expects: [{ target: "table files", wait: { deadline: "30s" } }] },
    },
  ]);
});

test("reads a HAR file without its secrets or third parties, and OpenAPI 2", async () => {
  const entry = (url: string, mimeType: string) => ({
    request: { method: "GET", url, headers: [{ name: "Authorization", value: "hush" }], postData: { text: "hush" } },
    response: { status: 200, content: { mimeType, text: "hush" } },
  });
  const entries = [
    entry("https://ads.example/collect", ""),
    entry("https://shop.example/api/cart?s=hush", "application/json"),
    {},
  ];
  const swagger = { swagger: "2.0", basePath: "/api", paths: { "/cart": { get: {} } } };
  const { call } = testProject(
    {},
    { visit: JSON.stringify({ log: { entries } }, null, 1), "api.json": JSON.stringify(swagger) },
  );
  const found = await call("case discover", { files: ["visit"] });
  expect(found.candidates).toMatchObject([{ entrypoint: "http GET /api/cart", uses: 1, promised: true }]);
  expect(found.rejected).toMatchObject([{ where: "visit entry 3" }]);
  expect(JSON.stringify(found)).not.toContain("hush");
});

test("links accepted feedback by id, and quotes none of it", async () => {
  const { call, importRows } = testProject({}, { "openapi.yaml": OPENAPI });
  await importRows([
    { title: "Crash on hush", body: "POST /v1/orders fails with an error, and so does GET /hush", author: "ann" },
  ]);
  const cluster_id = String((await call("cluster list", {}))[0]?.cluster_id);
  await call("triage", {
    cluster_id,
    decision: "accept",
    reason: "Seen",
    acceptance: ["It is placed", "It is listed"],
  });
  const { candidates } = await call("case discover", {});
  const linked = candidates.filter(({ why }) => why.includes(`1 person in ${cluster_id}`));
  expect(linked.map(({ scenario }) => scenario)).toEqual(["Place an order", "It is placed", "It is listed"]);
  expect(JSON.stringify(candidates)).not.toContain("hush");
});

test("before init it prints candidates, names bad lines, and refuses what it cannot read", async () => {
  const dir = repository({ log: `${LOG}hush\n`, "notes.txt": "hello", cut: gzipSync(LOG).subarray(0, 40) });
  const { status, stdout } = await cli(dir, "case", "discover", "log");
  expect(status).toBe(4);
  expect(stdout).toMatch(/log:7 .*POST \/v1\/orders.*were not kept/s);
  expect(existsSync(join(dir, ".hearsay"))).toBe(false);
  for (const [file, code] of Object.entries({
    "notes.txt": "unknown_format",
    cut: "file_unreadable",
    gone: "file_not_found",
  })) {
    const refused = await cli(dir, "case", "discover", file, "--json");
    expect([refused.status, refused.json().error.code]).toEqual([2, code]);
  }
});
