import { request } from "node:http";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { perform, remoteOperations, Session } from "../../src/operations/index.ts";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";
import { type Served, serveProject } from "../support/server.ts";

const TITLES = ["=1+1 crashes the export", "Login fails", "Sync loses notes", "Theme resets", "Search is broken"];
const PUBLIC_URL = "https://hearsay.example.com";
const FORM_SITE = "https://app.example.com";
const project = testProject({ staff: ["lead"] });
let served: Served;
let owner: string;

beforeAll(async () => {
  await project.importRows(TITLES.map((title, at) => ({ source_id: String(at), title, kind: "bug_candidate" })));
  served = await serveProject(project.dir, { args: ["--public-url", PUBLIC_URL, "--form-origin", FORM_SITE] });
  owner = await served.token("owner");
});

const read = async (path: string) => JSON.parse(await (await served.call(owner, path)).text());

/** Not fetch, which will not send a Host of our choosing. */
function send(method: string, path: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise<{ status?: number; headers: Record<string, unknown>; text: string }>((resolve, reject) => {
    request(served.url, { method, path, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on("error", reject)
      .end(body);
  });
}

test("only the health check, the description and the dashboard's files need no token", async () => {
  const open = ["/healthz", "/api/openapi.json", "/", "/problems/c-1", "/icon.svg"];
  const closed = ["/api", "/api/inbox", "/api/events", "/api/nothing", "/api/token/list", "/mcp"];
  for (const path of open) expect([path, (await send("GET", path)).status]).toEqual([path, 200]);
  for (const path of closed) expect([path, (await send("GET", path)).status]).toEqual([path, 401]);
  for (const path of ["/assets/none.js", "/hearsay.yaml", "/../hearsay.mjs", "/%2e%2e%2fhearsay.mjs"])
    expect([path, (await send("GET", path)).status]).toEqual([path, 404]);
  expect((await served.call("wrong", "inbox")).status).toBe(401);
  expect((await served.call(owner, "token/list")).status).toBe(404);
});

test("pages and errors alike carry the security headers", async () => {
  for (const path of ["/", "/api/inbox"]) {
    const { headers } = await send("GET", path);
    expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-store" });
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/);
  }
});

test.for([
  [{ Host: "other.example" }, 403],
  [{ Host: "127.0.0.1.other.example" }, 403],
  [{ Host: "localhost:9000" }, 200],
  [{ Host: "hearsay.example.com", Origin: PUBLIC_URL }, 200],
  [{ Origin: "https://other.example" }, 403],
  [{ Origin: "http://127.0.0.1:1" }, 403],
  [{ Origin: "null" }, 403],
  [{ Origin: FORM_SITE }, 403],
] as const)("with %j, a right token gets %i", async ([headers, status]) => {
  expect((await send("GET", "/api/whoami", { ...headers, Authorization: `Bearer ${owner}` })).status).toBe(status);
});

test.for([
  ["POST", "cluster/show", "{}", 400, "cluster_id: missing"],
  ["POST", "cluster/show", '{"cluster_id":7}', 400, "cluster_id: expected text"],
  ["POST", "cluster/show", '{"cluster_id":"c-none"}', 404, "c-none"],
  ["POST", "inbox", '{"colour":1}', 400, "colour: unknown"],
  ["POST", "inbox", '{"__proto__":{}}', 400, "__proto__: unknown"],
  ["POST", "inbox", "{", 400, "body: not JSON"],
  ["POST", "inbox", "[]", 400, "body: expected a JSON object"],
  ["POST", "inbox", `{"query":${"[".repeat(50_000)}${"]".repeat(50_000)}}`, 400, "body: nested"],
  ["POST", "inbox?limit=1", "{}", 400, "limit: a POST takes no query"],
  ["GET", "inbox?limit=1001", "", 400, "limit: expected at most 1000"],
  ["GET", "inbox?offset=-1", "", 400, "offset: expected 0"],
  ["GET", "inbox?sort=up", "", 400, "sort: expected"],
  ["GET", "proposal/list?all=maybe", "", 400, "all: expected true or false"],
  ["GET", "triage", "", 405, "takes no GET"],
] as const)("bad request %#, %s %s, is told what is wrong", async ([method, path, body, status, message]) => {
  const headers = { Authorization: `Bearer ${owner}`, "Content-Type": "application/json" };
  const answer = await send(method, `/api/${path}`, headers, body);
  expect([answer.status, JSON.parse(answer.text).error.message]).toEqual([status, expect.stringContaining(message)]);
});

test("a body that is too large, or not JSON, is refused", async () => {
  expect((await served.call(owner, "inbox", { query: "x".repeat(3_000_000) })).status).toBe(413);
  expect((await served.call(owner, "inbox", {}, { "Content-Type": "text/plain" })).status).toBe(415);
  const chunked = {
    Authorization: `Bearer ${owner}`,
    "Content-Type": "application/json",
    "Transfer-Encoding": "chunked",
  };
  expect((await send("POST", "/api/inbox", chunked, " ".repeat(3_000_000))).status).toBe(413);
  expect((await send("POST", "/api/inbox", chunked, "{}")).status).toBe(200);
});

test("the description has every remote operation, with its summary and fields", async () => {
  const { openapi, paths } = await read("openapi.json");
  expect(openapi).toBe("3.1.0");
  for (const { name, reads } of remoteOperations()) {
    const { get, post } = paths[`/api/${name.replace(" ", "/")}`];
    expect([name, Boolean(get), post.summary]).toEqual([name, reads, expect.any(String)]);
  }
  expect(paths["/api/triage"].post.requestBody.content["application/json"].schema.required).toContain("cluster_id");
});

test.for(["signal/list", "cluster/list", "inbox"])("the next links of %s lead through all of it", async (list) => {
  const pages: unknown[][] = [];
  for (let path: string | undefined = `${list}?limit=2`; path; ) {
    const response: Response = await served.call(owner, path);
    pages.push((await response.json()) as unknown[]);
    path = response.headers.get("Link")?.match(/^<\/api\/(.+)>; rel="next"$/)?.[1];
  }
  expect(pages.map(({ length }) => length)).toEqual([2, 2, 1]);
  const ids = (rows: unknown[]) => JSON.stringify(rows).match(/"cluster_id":"[^"]+"/g);
  expect(ids(pages.flat())).toEqual(ids(await read(list)));
});

test("every list takes a page and a format", async () => {
  for (const { name } of remoteOperations().filter(({ name }) => name.endsWith(" list"))) {
    const response = await served.call(owner, `${name.replace(" ", "/")}?limit=1&offset=1&format=csv`);
    expect([name, response.headers.get("Content-Type")]).toEqual([name, "text/csv; charset=utf-8"]);
  }
  const keyed = await served.call(owner, "lesson/list");
  expect(await keyed.json()).toHaveProperty(String(keyed.headers.get("Rows-Key")), []);
  const csv = await (await served.call(owner, "signal/list?format=csv")).text();
  expect(parse<{ title: string }>(csv, { columns: true })[0]?.title).toBe(`'${TITLES[0]}`);
});

test("reads are answered while a write waits for the lock, and its twin is not run", async () => {
  const { store } = await project.session().project();
  const submit = () => served.call(owner, "intake", { body: "It hangs" }, { "Idempotency-Key": "locked" });
  const { writes } = await store.transaction(async () => {
    const writes = Promise.all([submit(), submit()]);
    for (const path of ["whoami", "inbox", "status", "signal/list", "task/list", "outbox/list", "lesson/list"])
      expect([path, (await served.call(owner, path)).status]).toEqual([path, 200]);
    return { writes };
  });
  const fresh = (await writes).filter(({ ok, headers }) => ok && !headers.has("Idempotent-Replayed"));
  expect(fresh).toHaveLength(1);
});

test("events tell of another process's change, carry no data, and end with the token", async () => {
  const session = new Session({ cwd: project.dir, databaseUrl: project.databaseUrl });
  const { token } = await perform(session, "token create", { name: "listener", role: "triager" });
  const { body } = await served.call(token, "events");
  let heard = "";
  const ended = body?.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(text) {
        heard += text;
      },
    }),
  );
  await vi.waitFor(() => expect(heard).toContain("listening"), 60_000);
  await perform(session, "intake", { body: "Printing fails" });
  await vi.waitFor(() => expect(heard).toContain("event: change"), 60_000);
  await perform(session, "token revoke", { name: "listener" });
  await ended;
  await session.close();
  expect(heard).toMatch(/^(: listening\n\n|event: change\ndata:\n\n)+$/);
});

describe("intake", () => {
  test("stores a redacted, private report whose author gains nothing by a name", async () => {
    const form = await served.token("intake");
    const input = { body: "Saving crashes. password=hunter2hunter2", author: "lead", title: "", os: "linux" };
    const response = await served.call(form, "intake", input, { Origin: FORM_SITE });
    expect(response.headers.get("Access-Control-Allow-Origin")).toBe(FORM_SITE);
    const { signal_id } = (await response.json()) as { signal_id: string };
    await project.call("run", {});
    const signal = await read(`signal/show?signal_id=${signal_id}`);
    expect(signal).toMatchObject({ source: "intake", visibility: "private", author_role: "reporter" });
    expect(signal).toMatchObject({ labelled_by: "classifier", status: "clustered", environment: { os: "linux" } });
    expect(signal.verbatim_excerpt).not.toContain("hunter2");
    for (const path of ["whoami", "inbox", "events"]) expect((await served.call(form, path)).status).toBe(403);
  });

  test("takes nothing but the sender's words", async () => {
    const fields = "labels kind status trust visibility author_role cluster_id signal_id source source_id thread";
    for (const field of fields.split(" ")) {
      const response = await served.call(owner, "intake", { body: "It crashes", [field]: "x" });
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(`${field}: unknown`)]);
    }
  });

  test("answers the preflight of a listed site only", async () => {
    const ask = async (Origin: string) => (await send("OPTIONS", "/api/intake", { Origin })).status;
    expect([await ask(FORM_SITE), await ask("https://other.example")]).toEqual([204, 403]);
  });

  test("is replayed for a repeated key, but only to the same token", async () => {
    const submit = (token: string) => served.call(token, "intake", { body: "It is slow" }, { "Idempotency-Key": "k" });
    const [first, again] = [await submit(owner), await submit(owner)];
    const answer = await first.json();
    expect([await again.json(), again.headers.get("Idempotent-Replayed")]).toEqual([answer, "true"]);
    expect(await (await submit(await served.token("intake"))).json()).not.toEqual(answer);
  });
});

test("guessing at sign-in codes is slowed, and locks nobody out", async () => {
  const guesses = await Promise.all(Array.from({ length: 40 }, () => served.call("guess", "sign-in", {})));
  expect(new Set(guesses.map(({ status }) => status))).toEqual(new Set([401, 429]));
  expect(served.link).toContain(`${PUBLIC_URL}/#sign-in=`);
  expect((await served.call(served.link.split("=")[1] ?? "", "sign-in", {})).status).toBe(200);
});

test("a broken config stops writes until it is mended, and reads go on", async () => {
  write(project.dir, { "hearsay.yaml": "staf: [" });
  expect([(await served.call(owner, "retry", {})).status, (await served.call(owner, "inbox")).status]).toEqual([
    503, 200,
  ]);
  write(project.dir, { "hearsay.yaml": "{}" });
  expect((await served.call(owner, "retry", {})).status).toBe(200);
});

test("an internal error reaches the operator, and not the caller", async () => {
  const { store } = await project.session().project();
  await store.db.schema.dropTable("idempotency_keys").execute();
  const response = await served.call(owner, "retry", {}, { "Idempotency-Key": "k" });
  expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining("idempotency_keys")]);
  await vi.waitFor(() => expect(served.output.stderr).toContain("idempotency_keys"));
});
