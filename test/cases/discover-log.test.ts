import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLogLine, parseLogRecord } from "../../src/adapters/traffic/access-log.ts";
import { maskSegment } from "../../src/adapters/traffic/paths.ts";
import { inferTemplates } from "../../src/stages/cases/discover/templates.ts";

const SEEDED = { seed: 4, numRuns: 300 };
const escaped = (text: string) => text.replace(/["\\]/g, "\\$&");
const id = fc.oneof(fc.nat().map(String), fc.uuid(), fc.ulid(), fc.emailAddress().map(encodeURIComponent));
const segment = fc.oneof(
  fc.constantFrom("orders", "v2", "line-items", "getUser").map((word) => [word, word]),
  id.map((value) => [value, "{id}"]),
);

test("every form of a request reads the same, and keeps nothing but its route", () => {
  const request = fc.record({
    method: fc.constantFrom("GET", "POST", "DELETE"),
    segments: fc.array(segment, { maxLength: 5 }),
    query: fc.string(),
    agent: fc.string(),
    status: fc.integer({ min: 200, max: 599 }).filter((status) => status !== 401),
    client: fc.oneof(fc.ipV4(), fc.ipV6()),
  });
  fc.assert(
    fc.property(request, ({ method, segments, query, agent, status, client }) => {
      const url = `/${segments.map(([raw]) => raw).join("/")}?q=${query}`;
      const path = `/${segments.map(([, folded]) => folded).join("/")}`;
      const common = `${client} - - [20/Oct/2026:09:00:00 +0800] "${method} ${escaped(url)} HTTP/1.1" ${status} 12`;
      for (const use of [
        parseLogLine(common),
        parseLogLine(`shop.example:443 ${common} "-" "${escaped(agent)}"`),
        parseLogRecord({ method, path: url, status }),
        parseLogRecord({ req: { method, url, headers: { agent } }, res: { statusCode: status } }),
        parseLogRecord({ request: `${method} ${url} HTTP/2.0`, status: String(status) }),
        parseLogRecord({ httpRequest: { requestMethod: method, requestUrl: `https://shop.example${url}`, status } }),
        parseLogRecord({ log: `${common}\n`, stream: "stdout" }),
      ]) {
        expect(use).toEqual({ method, path, status, failed: status >= 500, signedIn: false });
      }
    }),
    SEEDED,
  );
});

test("a line that is cut before its status is never taken for a request", () => {
  const line = '::1 - ann [20/Oct/2026:09:00:00 +0000] "GET /a HTTP/1.1" 200';
  expect(parseLogLine(line)).toMatchObject({ signedIn: true });
  for (let length = 0; length < line.length; length++) expect(parseLogLine(line.slice(0, length))).toBeUndefined();
  expect(parseLogLine(line.replace("GET /a HTTP/1.1", "\\x16\\x03"))).toBe("no_request");
});

test.each([
  ["42.json", "{id}.json"],
  ["42:cancel", "{id}:cancel"],
  ["cart;jsessionid=A1", "cart"],
  ["ann.lee", "{id}"],
  ["ann@mail.example", "{id}"],
  ["xKqPzRtWmNaB", "{id}"],
  ["oauth2", "oauth2"],
])("the segment %s folds to %s", (raw, folded) => {
  expect(maskSegment(raw)).toBe(folded);
});

test("names fold by their place or their number", () => {
  const posts = ["hello", "big-news", "goodbye", "again", "new"].map((slug) => `/posts/${slug}`);
  const templates = inferTemplates(["/users/ann/keys", "/users/me", "/reports/daily", ...posts]);
  expect([...new Set(templates.values())]).toEqual([
    "/users/{id}/keys",
    "/users/me",
    "/reports/daily",
    "/posts/{id}",
    "/posts/new",
  ]);
});
