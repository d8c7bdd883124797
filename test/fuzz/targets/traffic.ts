import type { Findings } from "../../../src/adapters/traffic/findings.ts";
import { readEvidenceFile } from "../../../src/adapters/traffic/index.ts";
import { Traces } from "../../../src/adapters/traffic/traces.ts";
import { Routes } from "../../../src/stages/cases/discover/routes.ts";
import { inferTemplates, isAsset } from "../../../src/stages/cases/discover/templates.ts";
import { json, saved, type Targets } from "./target.ts";

const findings: Findings = { use() {}, operation() {}, skip() {}, reject() {} };

async function parse(text: string): Promise<void> {
  const traces = new Traces();
  await readEvidenceFile(saved(text), { name: "traffic", findings, traces, signal: new AbortController().signal });
  traces.finish();
}

function span(spanId: string, kind: number, values: Record<string, string>): object {
  const attributes = Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  return {
    traceId: "a",
    spanId,
    parentSpanId: "1",
    name: "POST /a",
    kind,
    attributes,
    status: { code: 2 },
    links: [{}],
  };
}

const SPANS = [
  span("2", 2, { "http.route": "/orders/:id", "http.method": "POST" }),
  span("3", 3, { "db.statement": "insert into orders values ('a')" }),
  span("4", 5, { "messaging.destination": "jobs-12", "file.path": "a.csv" }),
];
const ENTRY = {
  request: { method: "GET", url: "https://a.example/b/1?c=%20", headers: [{ name: "Authorization" }] },
  response: { status: 200, content: { mimeType: "text/html" } },
};
const OPENAPI = `openapi: 3.0.0
servers: [{ url: "https://a.example/{v}", variables: { v: { default: v1 } } }]
security: [{ key: [] }]
paths:
  /orders/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      summary: Save
      requestBody: { content: { application/json: { example: { a: 1 }, schema: { $ref: "#/components/x" } } } }
      responses: { 201: {} }
components: { parameters: { id: { name: id, in: path, example: 1 } } }
`;

export const trafficTargets: Targets = {
  "access log": {
    seeds: [
      '192.0.2.1 - ada [20/Oct/2026:12:00:00 +0000] "GET /orders/12/a%20b.json?x=1 HTTP/1.1" 200 5 "-" "curl \\"8\\""\n',
      json({ request: { method: "POST", uri: "/a/1" }, status: 500, user_id: "a" }, { request: "GET /a HTTP/1.1" }),
    ],
    parse,
  },
  har: { seeds: [json({ log: { entries: [ENTRY] } }), JSON.stringify({ log: { entries: [ENTRY] } }, null, 1)], parse },
  openapi: {
    seeds: [
      OPENAPI,
      json({ swagger: "2.0", basePath: "/v1", paths: { "/a": { get: { parameters: [{ in: "body" }] } } } }),
    ],
    parse,
  },
  traces: { seeds: [json({ resourceSpans: [{ scopeSpans: [{ spans: SPANS }] }] })], parse },
  routes: {
    seeds: ["/orders/{id}.json\n/orders/12.json\n/a/:b/<c>/app.3f2a.js"],
    parse(text) {
      const paths = text.split("\n", 3);
      const routes = new Routes<number>();
      for (const path of paths) routes.add("GET", path, 1);
      return [inferTemplates(paths), paths.map((path) => [routes.find("GET", path), isAsset("GET", path)])];
    },
  },
};
